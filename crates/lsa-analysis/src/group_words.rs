//! The words that set each group of documents apart.

use lsa_core::TermId;
use lsa_model::{Model, sum_rows};
use lsa_neighbors::top;
use rayon::prelude::*;

use crate::bins::{GroupOptions, Grouping};
use crate::error::AnalysisError;
use crate::keywords::Keyword;

/// The weight of the prior, in words. It is spread as the collection's words are.
const PRIOR_WORDS: f64 = 500.0;

/// The words of one group.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupWords {
    /// The field's value, or its bin; `None` where it is empty.
    pub group: Option<String>,
    /// From the highest score down.
    pub words: Vec<Keyword>,
}

/// For each group, the `n` words that it uses most surely more than the other groups do.
///
/// The score is the z-score of Monroe, Colaresi and Quinn's log-odds with a Dirichlet prior. A word
/// counts once in a document, so that no one document makes it a group's word.
pub fn group_words(
    model: &Model,
    options: &GroupOptions,
    n: usize,
) -> Result<Vec<GroupWords>, AnalysisError> {
    let Grouping { names, of_documents } = options.grouping(model)?;
    let mut counts = model.document_counts()?;
    if model.documents().has_passages() {
        counts = sum_rows(counts.view(), &model.documents().spans()?);
    }
    let mut everywhere = vec![0.0; counts.cols()];
    counts.indices().iter().for_each(|&term| everywhere[term as usize] += 1.0);
    let mut terms_of = vec![Vec::<u32>::new(); names.len()];
    for (document, group) in counts.outer_iterator().zip(of_documents) {
        terms_of[group].extend(document.indices());
    }
    let is_word = model.vocabulary().has_letter()?;
    let all = counts.nnz() as f64;

    let of_group = |(name, mut terms): (String, Vec<u32>)| {
        let size = terms.len() as f64;
        terms.sort_unstable();
        let runs: Vec<_> = terms.chunk_by(u32::eq).filter(|run| is_word[run[0] as usize]).collect();
        let score = |run: &&[u32]| {
            let total = everywhere[run[0] as usize];
            let prior = PRIOR_WORDS * total / all;
            let [inside, outside] = [run.len() as f64 + prior, total - run.len() as f64 + prior];
            let log_odds = |count: f64, size: f64| (count / (size + PRIOR_WORDS - count)).ln();
            ((log_odds(inside, size) - log_odds(outside, all - size))
                / (inside.recip() + outside.recip()).sqrt()) as f32
        };
        let best = top(&runs.iter().map(score).collect::<Vec<_>>(), n)
            .into_iter()
            .filter(|hit| hit.score > 1e-6);
        let words = best.map(|hit| {
            Ok(Keyword {
                word: model.term(TermId(runs[hit.row][0] as usize))?.into(),
                score: hit.score,
            })
        });
        Ok(GroupWords {
            group: (!name.is_empty()).then_some(name),
            words: words.collect::<Result<_, AnalysisError>>()?,
        })
    };
    names.into_par_iter().zip(terms_of).map(of_group).collect()
}
