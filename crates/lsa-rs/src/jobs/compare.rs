//! All methods side by side.

use lsa_analysis::{Clusters, compare_and_inspect};
use lsa_model::{FitOptions, Keep, ModelError};

use crate::context::Context;
use crate::error::{Error, Result, about};
use crate::input::{Input, queries, reading};
use crate::request::{CompareRequest, at_least_one};
use crate::rows::{Figures, Trial};

type Trials = Vec<(&'static str, lsa_analysis::Trial)>;
type Inspect<'a> = dyn FnMut(&lsa_model::Model, &Clusters) -> Result<(), ModelError> + 'a;

impl Context {
    /// Fits TF-IDF, LSA, LPI and PLSI to the same documents, and gives their time and quality.
    pub fn compare(
        &self,
        documents: impl Into<Input>,
        request: &CompareRequest,
    ) -> Result<Vec<Trial>> {
        let input = documents.into();
        let trials = match &request.report {
            #[cfg(feature = "report")]
            Some(path) => self.compare_with_report(input, path, request)?,
            #[cfg(not(feature = "report"))]
            Some(_) => return Err(Error::usage("--report needs the feature `report` of lsa-rs")),
            None => self.run_trials(input, request, &mut |_, _| Ok(()))?,
        };
        self.note(
            "With labels, accuracy and macro_f1 are on a held-out fifth; nmi and ari judge clusters of the rest.",
        );
        let row = |(method, trial): (_, lsa_analysis::Trial)| {
            let narrow = |(name, score): (_, Option<f64>)| (name, score.map(|score| score as f32));
            let scores = Figures(trial.scores().into_iter().map(narrow).collect());
            Trial { method, k: trial.k, scores }
        };
        Ok(trials.into_iter().map(row).collect())
    }

    #[cfg(feature = "report")]
    fn compare_with_report(
        &self,
        input: Input,
        path: &std::path::Path,
        request: &CompareRequest,
    ) -> Result<Trials> {
        use crate::files::{self, Product};
        let context = self.writing(input.paths(), path, &[], Product::Report)?;
        let title = files::title(input.paths().first().map(AsRef::as_ref));
        let mut maps = Vec::new();
        let trials = context.run_trials(input, request, &mut |model, clusters| {
            lsa_report::Thumbnail::of(model, clusters, self.seed()).map(|map| maps.push(map))
        })?;
        let page = lsa_report::Comparison { title: &title, trials: &trials, maps }.page();
        files::write(path, |out| out.write_all(page.as_bytes()))?;
        Ok(trials)
    }

    fn run_trials(
        &self,
        input: Input,
        request: &CompareRequest,
        inspect: &mut Inspect,
    ) -> Result<Trials> {
        at_least_one(&[("-k", request.k)])?;
        let budget = self.budget()?;
        let mut base = FitOptions {
            terms: request.terms.terms()?,
            weighting: request.terms.chosen_weighting(Default::default())?,
            seed: self.seed(),
            ..FitOptions::default()
        };
        let judged = queries::judged(&request.judgements, self)?;
        let name = input.name();
        let counted = reading::count(input, &request.text, &Keep::default(), &base, &budget, self)?;
        let collection = about(name.as_ref(), counted.into_collection(self))?;
        about(name.as_ref(), queries::check_documents(&judged, collection.ids().iter(), self))?;
        // The collection and its split stay in memory beside each fit, and scoring copies its rows.
        base.memory = Some(budget.memory.saturating_sub(5 * collection.bytes()));

        let mut trials = Vec::new();
        for (method, trial) in
            compare_and_inspect(&collection, &base, request.k, &judged, self, inspect)
        {
            match trial {
                Ok(trial) => trials.push((method, trial)),
                // The first reduces nothing, so it fails only if the input is at fault.
                Err(error) if trials.is_empty() => return about(name, Err(Error::from(error))),
                Err(error) => self.warn(format!("{method} is left out: {error}")),
            }
        }
        Ok(trials)
    }
}
