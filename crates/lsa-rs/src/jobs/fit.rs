//! Fitting a model of documents, or of words.

use std::convert::Infallible;

use lsa_io::Encoding;
use lsa_model::{Budget, Counted, CountedPairs, Document, FitOptions, Intake, Keep, counted};

use crate::context::Context;
use crate::error::{Result, about};
use crate::input::{Input, reading};
use crate::model::Model;
use crate::notes::{describe_fit, note_spilling, warn_unless_converged};
use crate::request::{FitRequest, WordsRequest};

impl Model {
    /// [`Context::fit`], in the default context.
    pub fn fit(documents: impl Into<Input>, request: &FitRequest) -> Result<Self> {
        Context::default().fit(documents, request)
    }

    /// [`Context::fit_words`], in the default context.
    pub fn fit_words(text: impl Into<Input>, request: &WordsRequest) -> Result<Self> {
        Context::default().fit_words(text, request)
    }
}

impl Context {
    /// Fits a model of documents. One that did not converge is still returned, with a warning.
    pub fn fit(&self, documents: impl Into<Input>, request: &FitRequest) -> Result<Model> {
        let input = documents.into();
        let keep = Keep { text: !request.no_text, fields: request.keep_field.clone() };
        let path = input.paths().first().cloned();
        let parts = self.fit_counted(input.name(), request, |options, budget| {
            reading::count(input, &request.text, &keep, options, budget, self)
        })?;
        Ok(self.model_of(parts, path))
    }

    /// Fits documents that were read already.
    pub(crate) fn fit_documents(
        &self,
        documents: impl Iterator<Item = Document> + Send,
        name: Option<String>,
        encoding: Option<Encoding>,
        request: &FitRequest,
    ) -> Result<lsa_model::Model> {
        self.fit_counted(name.clone(), request, |options, budget| {
            let text = request.text.options_for(options, encoding)?;
            let keep = Keep::default();
            let documents = documents.map(Ok::<_, Infallible>);
            let intake = Intake::read(documents, &text, &keep, options, budget, self)?;
            reading::note_copies(intake.copies(), self);
            reading::note_language(intake.analyzer(), self);
            about(name, intake.count(self))
        })
    }

    fn fit_counted(
        &self,
        name: Option<String>,
        request: &FitRequest,
        count: impl FnOnce(&FitOptions, &Budget) -> Result<Counted>,
    ) -> Result<lsa_model::Model> {
        let options = request.options(self.seed())?;
        let budget = self.budget()?;
        let earlier =
            request.method.plsi.warm_start.as_ref().map(|path| self.open_for_one_job(path));
        let earlier = earlier.transpose()?;
        let counted = count(&options, &budget)?;
        if counted.spills() {
            note_spilling(&budget, self);
        }
        let parts =
            about(name, counted.fit(earlier.as_ref().map(Model::parts).transpose()?, self))?;
        describe_fit(parts.info(), self);
        Ok(parts)
    }

    /// Fits word vectors to running text. The model holds no documents.
    pub fn fit_words(&self, text: impl Into<Input>, request: &WordsRequest) -> Result<Model> {
        let input = text.into();
        let name = input.name();
        let settings = request.settings()?;
        let budget = self.budget()?;
        let text = reading::running_text(input, &request.text, false, &budget, self)?;
        let pairs = about(name.as_ref(), CountedPairs::new(text, &settings, self.seed(), self))?;
        if pairs.spills() {
            note_spilling(&budget, self);
        }
        let parts = about(name, pairs.fit(self))?;
        let k = parts.info().dimensions();
        let words = counted(parts.info().terms, "word");
        self.note(format!("Fitted -k {k} to {words} (--min-count {}).", settings.window.min_count));
        warn_unless_converged(parts.info(), self);
        Ok(self.model_of(parts, None))
    }
}
