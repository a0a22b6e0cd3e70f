//! Runs the chosen method on the weighted matrix.

use std::ops::Range;

use lsa_core::{CsrView, Progress};
use lsa_linalg::{Panel, SparseOperator};
use lsa_plsi::{PlsiOptions, PlsiReport};
use lsa_svd::SvdOptions;

use crate::space::{Reduced, empty_rows, project};
use crate::{
    Classes, Fitted, LpiSettings, Method, ModelError, PlsiFit, PlsiSettings, Result, SvdFit,
    TopicCount,
};

/// What every method may need, beside its own settings.
pub(crate) struct Context<'a> {
    pub seed: u64,
    pub classes: Classes,
    /// The rows of each document.
    pub spans: Vec<Range<usize>>,
    pub start: Option<Panel<f32>>,
    pub progress: &'a dyn Progress,
}

impl Context<'_> {
    pub fn reduce(&self, method: &Method, matrix: CsrView<f32>) -> Result<Option<Reduced>> {
        match method {
            Method::Plsi(settings) => self.plsi(settings, matrix).map(Some),
            _ if self.start.is_some() => Err(ModelError::UnsuitableStart),
            Method::None => Ok(None),
            Method::Words(_) => Err(ModelError::NeedsRunningText),
            Method::Lpi(settings) => self.lpi(settings, matrix).map(Some),
            Method::Lsa(settings) => {
                self.svd(&settings.options(matrix.rows(), false, self.seed), matrix).map(Some)
            }
            Method::Pca(settings) => {
                self.svd(&settings.options(matrix.rows(), true, self.seed), matrix).map(Some)
            }
        }
    }

    /// The tempered PLSI ensemble of a thorough fit, on raw counts.
    pub fn ensemble(&mut self, counts: CsrView<f32>) -> Result<Reduced> {
        let most = ((counts.rows() - empty_rows(counts).len()).min(counts.cols()) / 4).max(1);
        let topics = TopicCount::Exactly([32, 64, 128].map(|size| size.min(most)).into());
        let options =
            PlsiOptions { background: 0.0, tolerance: 2e-4, ..PlsiSettings::default().options };
        self.start = None;
        self.plsi(&PlsiSettings { topics, options }, counts)
    }

    fn svd(&self, options: &SvdOptions, matrix: CsrView<f32>) -> Result<Reduced> {
        let (svd, report) =
            options.fit_with_progress::<f32>(&SparseOperator::new(matrix)?, self.progress)?;
        let (documents, empty) = project(&svd, &svd.scales(), matrix)?;
        let fitted = Fitted::Svd(SvdFit::new(&svd, report));
        Ok(Reduced {
            fitted,
            terms: svd.into_components(),
            documents,
            empty,
            background: Vec::new(),
        })
    }

    fn plsi(&self, settings: &PlsiSettings, matrix: CsrView<f32>) -> Result<Reduced> {
        let (options, start) = (settings.solver(self.seed), self.start.as_ref());
        let mut sizes = settings.topics.sizes_from(matrix.rows(), start)?;
        let is_chosen = settings.topics == TopicCount::HeldOut;
        let curve = is_chosen
            .then(|| options.choose_topics_of_passages(matrix, &self.spans, self.progress))
            .transpose()?;
        curve.iter().for_each(|curve| sizes = vec![curve.best]);
        let fit = |sizes: &[usize]| {
            options.fit_passages(matrix, &self.spans, sizes, start, self.progress)
        };
        let (plsi, report) = settings.topics.fit_shrinking(&sizes, start, fit)?;
        let PlsiReport { converged, log_likelihood, perplexity, held_out, mixes } = report;
        let fit = PlsiFit {
            mixing: plsi.mixing().clone(),
            converged,
            log_likelihood,
            perplexity,
            held_out,
            curve,
        };
        let (background, empty) = (plsi.background().to_vec(), empty_rows(matrix));
        Ok(Reduced {
            fitted: Fitted::Plsi(fit),
            terms: plsi.into_topics(),
            documents: mixes,
            empty,
            background,
        })
    }

    fn lpi(&self, settings: &LpiSettings, matrix: CsrView<f32>) -> Result<Reduced> {
        let (lpi, fit) =
            settings.fit(matrix, matrix, &self.classes.of_row, self.seed, self.progress)?;
        let (documents, empty) = project(&lpi, &[0.0], matrix)?;
        let fitted = Fitted::Lpi(fit);
        Ok(Reduced { fitted, terms: lpi.components, documents, empty, background: Vec::new() })
    }
}
