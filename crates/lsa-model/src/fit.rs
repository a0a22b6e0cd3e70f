//! From a collection to a model: prune, weight, reduce, and lay out what is kept.

use lsa_core::{Csr, CsrView, Progress, SparseOperator};
use lsa_counts::{Counts, Frequency, Language, Strings};
use lsa_store::Container;
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::Scheme;

use crate::space::{Space, project};
use crate::sparse::StoredCounts;
use crate::vocabulary::Vocabulary;
use crate::{Collection, Documents, FitOptions, Fitted, Info, Method, Model, ModelError, Result};
use crate::{SvdFit, TermOptions, Vectors};

/// A collection's document × term matrix.
#[derive(Clone, Debug)]
pub struct WeightedCounts {
    /// Documents × terms.
    pub matrix: Csr<f64>,
    /// The most common spelling of each column's term.
    pub terms: Strings,
    /// The lower limit that was applied, given or by default.
    pub min_df: Frequency,
}

impl Collection {
    /// The matrix that a fit with these options would reduce.
    pub fn matrix(&self, terms: &TermOptions, scheme: &Scheme) -> Result<WeightedCounts> {
        let statistics = self.tally.statistics();
        let pruning = terms.pruning(self.ids.len(), &statistics.df);
        let Counts { matrix, terms, .. } = self.tally.prune_with(&statistics, &pruning)?;
        let matrix = scheme.fit(matrix.view())?.transform(matrix.view())?;
        Ok(WeightedCounts { matrix, terms, min_df: pruning.min_df })
    }
}

impl Model {
    /// Fits a model. One that did not converge is still returned, and its [`Info`] says so.
    pub fn fit(
        collection: Collection,
        options: &FitOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        options.validate()?;
        let Collection { analyzer, tally, ids, labels, excerpts } = collection;
        let (mut container, documents) = (Container::default(), ids.len());
        Documents::put(&mut container, ids, labels, excerpts);

        progress.update("weighting", 0, None)?;
        let statistics = tally.statistics();
        let pruning = options.terms.pruning(documents, &statistics.df);
        let Counts { matrix: counts, column_of, .. } = tally.prune_with(&statistics, &pruning)?;
        StoredCounts::put(&mut container, "counts", tally.matrix);
        let weighting = options.weighting();
        let weigher = weighting.documents.fit(counts.view())?;
        let query_weights = match weighting.queries == weighting.documents {
            true => weigher.term_weights.clone(),
            false => weighting.queries.fit(counts.view())?.term_weights,
        };
        let weighted: Csr<f32> = weigher.transform(counts.view())?;
        let terms = counts.cols();
        drop(counts);
        let weights = [weigher.term_weights, query_weights];
        Vocabulary::put(&mut container, tally.lexicon, column_of, &statistics.shown, weights);

        let (fitted, empty_documents) = match &options.method {
            Method::None => (Fitted::None, Vectors::Sparse(weighted).empty_rows()),
            Method::Lsa(settings) | Method::Pca(settings) => {
                let svd = settings.options(
                    documents,
                    matches!(options.method, Method::Pca(_)),
                    options.seed,
                );
                fit_svd(&mut container, weighted.view(), &svd, options.memory, progress)?
            }
        };
        let info = Info {
            options: options.clone(),
            analyzer,
            stemmers: Language::STEMMERS.into(),
            documents,
            empty_documents,
            terms,
            all_terms: statistics.df.len(),
            tokens: statistics.totals.iter().sum(),
            min_df: pruning.min_df,
            mean_size: (weigher.mean_length, weigher.mean_distinct),
            fitted,
        };
        info.put(&mut container);
        Self::from_container(container)
    }
}

fn fit_svd(
    container: &mut Container,
    matrix: CsrView<f32>,
    options: &SvdOptions,
    memory: Option<u64>,
    progress: &dyn Progress,
) -> Result<(Fitted, usize)> {
    let k = match options.rank {
        Rank::Exactly(k) | Rank::AtMost(k) | Rank::Padded(k) => {
            k.min(matrix.rows()).min(matrix.cols())
        }
        Rank::Energy(_) => 1,
    };
    let numbers =
        SvdOptions::numbers_held(matrix.shape(), k).max((matrix.rows() + matrix.cols()) * k);
    check_memory(memory, matrix, numbers)?;

    let (svd, report) =
        options.fit_with_progress::<f32>(&SparseOperator::new(matrix)?, progress)?;
    let documents = project(&svd, matrix)?;
    let fit = SvdFit {
        singular_values: svd.singular_values().to_vec(),
        projected_mean: svd.projected_mean().to_vec(),
        power: svd.power(),
        converged: report.converged,
        residuals: report.residuals,
        energy: report.energy,
        double_precision: report.double_precision,
    };
    Ok((Fitted::Svd(fit), Space::put(container, svd.into_components(), documents)))
}

/// `numbers` are the solver's, in `f32`.
fn check_memory(allowed: Option<u64>, matrix: CsrView<f32>, numbers: usize) -> Result<()> {
    // The counts, the weighted matrix and its transpose; then ids and excerpts.
    let needed = (24 * matrix.nnz() + 256 * matrix.rows() + 4 * numbers) as u64;
    match allowed {
        Some(allowed) if needed > allowed => Err(ModelError::OverBudget { needed, allowed }),
        _ => Ok(()),
    }
}
