//! Labels, key terms and cohesion of new texts.

use lsa_analysis::Keyword;
use lsa_model::Entry;

use crate::error::Result;
use crate::input::{Input, reading};
use crate::model::Model;
use crate::notes::warn_of_empty;
use crate::request::{CohesionRequest, KeywordsRequest, LabelRequest};
use crate::rows::{Cohesion, Keywords, Label, Step};

impl Model {
    /// Labels new documents from the model's labelled ones.
    pub fn classify(
        &self,
        documents: impl Into<Input>,
        request: &LabelRequest,
    ) -> Result<Vec<Label>> {
        request.validate()?;
        let new = reading::new_documents(self.parts()?, documents.into(), &self.context)?;
        let predictions = self.ask(lsa_analysis::classify(self.parts()?, &new))?;
        let unlabelled = predictions.iter().filter(|prediction| prediction.is_none()).count();
        warn_of_empty(unlabelled, "document", &self.context);
        let rows = new.ids().iter().zip(predictions).map(|(id, prediction)| Label {
            id: id.into(),
            confidence: prediction.as_ref().map_or(0.0, |prediction| prediction.confidence),
            label: prediction
                .filter(|prediction| request.accepts(prediction.confidence))
                .map(|prediction| prediction.label),
        });
        Ok(rows.collect())
    }

    /// Each text's key terms, against the model's collection.
    pub fn keywords(
        &self,
        texts: impl Into<Input>,
        request: &KeywordsRequest,
    ) -> Result<Vec<Keywords>> {
        collected(|take| self.keywords_in_batches(texts, request, take))
    }

    /// [`keywords`](Self::keywords), which hands over the rows as the texts are read.
    pub fn keywords_in_batches(
        &self,
        texts: impl Into<Input>,
        request: &KeywordsRequest,
        mut take: impl FnMut(Vec<Keywords>) -> Result<()> + Send,
    ) -> Result<()> {
        request.validate()?;
        let split = |found: Vec<Keyword>| -> (Vec<_>, Vec<_>) {
            found.into_iter().map(|keyword| (keyword.word, keyword.score)).unzip()
        };
        reading::for_each_batch(texts.into(), &self.context, |batch| {
            let used = self.ask(lsa_analysis::keywords(self.parts()?, batch, request.top))?;
            let parts = self.parts()?;
            let implied = || lsa_analysis::related_words(parts, batch, request.top);
            let mut implied =
                self.ask(request.related.then(implied).transpose())?.into_iter().flatten();
            let row = |(entry, used): (&Entry, Vec<Keyword>)| {
                let (terms, scores) = split(used);
                let (related, related_scores) = implied.next().map(split).unzip();
                Keywords { id: entry.document.id.clone(), terms, scores, related, related_scores }
            };
            take(batch.iter().zip(used).map(row).collect())
        })
    }

    /// How each sentence or paragraph of each text follows from the last.
    pub fn cohesion(
        &self,
        texts: impl Into<Input>,
        request: &CohesionRequest,
    ) -> Result<Vec<Cohesion>> {
        collected(|take| self.cohesion_in_batches(texts, request, take))
    }

    /// [`cohesion`](Self::cohesion), which hands over the rows as the texts are read.
    pub fn cohesion_in_batches(
        &self,
        texts: impl Into<Input>,
        request: &CohesionRequest,
        mut take: impl FnMut(Vec<Cohesion>) -> Result<()> + Send,
    ) -> Result<()> {
        let mut has_any = false;
        reading::for_each_batch(texts.into(), &self.context, |batch| {
            let found =
                self.ask(lsa_analysis::cohesion(self.parts()?, batch, request.unit.into()))?;
            has_any |= found.iter().any(|text| text.mean.is_some());
            let rows = batch.iter().zip(found);
            take(
                rows.map(|(entry, found)| cohesion_row(&entry.document.id, &found, request))
                    .collect(),
            )
        })?;
        if !has_any {
            self.context.warn(
                "no text has two units with words that the model uses; --per file makes a whole file one text",
            );
        }
        Ok(())
    }
}

fn cohesion_row(id: &str, found: &lsa_analysis::Cohesion, request: &CohesionRequest) -> Cohesion {
    let step = |(&(text, next), unit): (&(&str, Option<f32>), usize)| Step {
        id: id.into(),
        unit,
        next,
        text: text.into(),
    };
    Cohesion {
        id: id.into(),
        units: found.steps.len(),
        mean: found.mean,
        shuffled: found.shuffled,
        similarities: found.steps.iter().filter_map(|step| step.1).collect(),
        steps: found.steps.iter().zip(1..).filter(|_| request.steps).map(step).collect(),
    }
}

/// All the rows that a job hands over in batches.
pub(super) fn collected<T: Send>(
    job: impl FnOnce(&mut (dyn FnMut(Vec<T>) -> Result<()> + Send)) -> Result<()>,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    job(&mut |rows| {
        all.extend(rows);
        Ok(())
    })?;
    Ok(all)
}
