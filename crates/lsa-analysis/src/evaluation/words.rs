//! Scoring word vectors on rated pairs and on analogies.

use lsa_eval::spearman;
use lsa_linalg::Panel;
use lsa_model::Model;
use lsa_neighbors::inverse_lengths;

use crate::error::Result;
use crate::words::{columns_of, nearest};

/// Analogies are asked and answered among this many of the most frequent words.
const ANALOGY_WORDS: usize = 30_000;

/// How a model did on a test of word vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WordScore {
    /// Spearman's correlation, or the accuracy; over the covered items, if there are enough.
    pub score: Option<f64>,
    /// Items whose words the model all has.
    pub covered: usize,
    /// All items.
    pub items: usize,
}

/// How well cosines follow people's ratings of word pairs.
pub fn score_pairs(model: &Model, pairs: &[(String, String, f64)]) -> Result<WordScore> {
    let (vectors, words): (_, Vec<&str>) =
        (model.term_vectors()?, pairs.iter().flat_map(|pair| [&*pair.0, &*pair.1]).collect());
    let columns = columns_of(model, &words)?;
    let scales = inverse_lengths(vectors.view());
    let vectors = &vectors;
    let rated = |(both, pair): (&[Option<usize>], &(String, String, f64))| {
        let a = both[0]?;
        let b = both[1]?;
        let dot: f32 = vectors.row(a).iter().zip(vectors.row(b)).map(|(a, b)| a * b).sum();
        Some((f64::from(dot * scales[a] * scales[b]), pair.2))
    };
    let covered: Vec<_> = columns.chunks(2).zip(pairs).filter_map(rated).collect();
    Ok(WordScore { score: spearman(&covered), covered: covered.len(), items: pairs.len() })
}

/// How often `b − a + c` is nearest to `d`, among the 30,000 most frequent words.
pub fn score_analogies(model: &Model, analogies: &[[String; 4]]) -> Result<WordScore> {
    let all = model.term_vectors()?;
    let mut common = model.vocabulary().by_frequency()?;
    common.truncate(ANALOGY_WORDS);
    common.sort_unstable();
    let vectors = Panel::from_fn(common.len(), all.cols(), |row, at| all.row(common[row].0)[at]);
    let columns =
        columns_of(model, &analogies.iter().flatten().map(String::as_str).collect::<Vec<_>>())?;
    let question = |four: &[Option<usize>]| {
        let row = |at: usize| common.binary_search(&four[at]?.into()).ok();
        Some((vec![(row(0)?, -1.0), (row(1)?, 1.0), (row(2)?, 1.0)], row(3)?))
    };
    let (questions, answers): (Vec<_>, Vec<_>) = columns.chunks(4).filter_map(question).unzip();
    let guesses = nearest(&vectors, &questions, 1);
    let right = guesses
        .iter()
        .zip(&answers)
        .filter(|(hits, answer)| hits.first().is_some_and(|hit| hit.row == **answer))
        .count();
    let score = (!answers.is_empty()).then(|| right as f64 / answers.len() as f64);
    Ok(WordScore { score, covered: answers.len(), items: analogies.len() })
}
