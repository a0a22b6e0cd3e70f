//! What a fit takes from the labels, and the factors that LPI's default weighting has beyond TF-IDF.

use lsa_counts::merge_columns;
use lsa_weight::{Weigher, class_factors};

use super::tallied::Tallied;
use super::weighers::Pruned;
use crate::corpus::classes::Classes;
use crate::error::Result;
use crate::method::contract::Labels;
use crate::method::lpi::{Keywords, is_short, wants_guide};
use crate::options::FitOptions;
use crate::stored::documents::Documents;

pub(super) fn labels_of(
    tallied: &Tallied,
    column_of: &[u32],
    options: &FitOptions,
) -> Result<Labels> {
    let codebook = options.method.codebook();
    let is_supervised = options.method.is_supervised();
    if !is_supervised && codebook.is_empty() {
        return Ok(Labels::default());
    }
    let Tallied { container, analyzer, lexicon, sizes, .. } = tallied;
    let documents = Documents::open(container, sizes.rows)?;
    let rows = if is_supervised { sizes.rows } else { 0 };
    let given = (0..rows).map(|row| documents.label(row)).collect::<Result<Vec<_>>>()?;
    let names = codebook.iter().map(|code| code.name.as_str());
    let mut classes = Classes::of(given.into_iter().map(Option::unwrap_or_default).chain(names));
    classes.of_row.truncate(rows);
    let is_guided = wants_guide(&classes.of_row);
    Ok(Labels {
        keywords: Keywords::new(codebook, &classes, analyzer, lexicon, column_of),
        has_class_factors: is_supervised && !is_guided && options.weighting.is_none(),
        classes,
        is_guided,
    })
}

pub(super) fn adjust_for_lpi(
    weighers: &mut [Weigher; 2],
    tallied: &Tallied,
    column_of: &[u32],
    labels: &Labels,
    options: &FitOptions,
) {
    let is_short = is_short(tallied.sizes.entries, tallied.sizes.rows);
    if labels.has_class_factors {
        let Pruned { counts, columns, terms } = Pruned::new(tallied, column_of);
        let counts = merge_columns(counts.whole(), &columns, terms);
        let factors = class_factors(counts.view(), &labels.classes.of_row);
        for weigher in weighers {
            weigher
                .term_weights
                .iter_mut()
                .zip(&factors)
                .for_each(|(weight, factor)| *weight *= factor);
        }
    } else if is_short && options.method.uses_neighbors() && options.weighting.is_none() {
        let weights = weighers.iter_mut().flat_map(|weigher| &mut weigher.term_weights);
        weights.for_each(|weight| *weight = weight.sqrt());
    }
}
