//! Questions about words, for any model with dimensions: neighbours, analogies and their tests.

use lsa_eval::spearman;
use lsa_linalg::Panel;
use lsa_neighbors::{DenseIndex, Hit, NO_SCORE, inverse_lengths, top};
use rayon::prelude::*;

use crate::{Fitted, Model, ModelError, Result};

/// Analogies are asked and answered among this many of the most frequent words.
const ANALOGY_WORDS: usize = 30_000;
const SUGGESTIONS: usize = 5;
/// Analogies whose scores are held at once.
const BATCH: usize = 256;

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

impl Model {
    /// A row for each column's term, such that cosines compare them: `V·Σ` for LSA and PCA, and
    /// `√P(topic|word)` for PLSI.
    pub fn term_vectors(&self) -> Result<Panel<f32>> {
        let mut vectors = Panel::<f32>::copy_of(self.space()?.terms()?);
        let scale = |vector: &mut [f32], scales: &[f64]| {
            vector.iter_mut().zip(scales).for_each(|(value, &scale)| *value *= scale as f32)
        };
        match &self.info.fitted {
            Fitted::Svd(fit) => {
                vectors.par_rows_mut().for_each(|vector| scale(vector, &fit.singular_values))
            }
            Fitted::Plsi(fit) => vectors.par_rows_mut().for_each(|vector| {
                scale(vector, &fit.mixing.shares);
                let total: f32 = vector.iter().sum();
                vector.iter_mut().for_each(|value| *value = (*value / total).sqrt());
            }),
            Fitted::None | Fitted::Lpi(_) | Fitted::Words(_) => {}
        }
        Ok(vectors)
    }

    /// The columns, from the most frequent term down.
    pub fn columns_by_frequency(&self) -> Result<Vec<usize>> {
        let totals = self.vocabulary.totals.get(0..self.info.terms)?;
        let mut columns: Vec<usize> = (0..totals.len()).collect();
        columns.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        Ok(columns)
    }

    /// The column of each word, read by the model's rules; none unless it is one term that the model has.
    fn columns_of(&self, words: &[&str]) -> Result<Vec<Option<usize>>> {
        let tally = self.tally(words)?;
        let column = |(word, spellings): (&&str, lsa_core::sprs::CsVecViewI<f64, u32>)| {
            let terms = spellings.indices().iter().map(|&spelling| {
                &tally.lexicon.terms[tally.lexicon.term_of[spelling as usize] as usize]
            });
            // A phrase comes with its words, and is longer than each of them.
            let words = terms.clone().filter(|term| !term.contains(' ')).count();
            let whole =
                terms.max_by_key(|term| term.len()).filter(|term| term.split(' ').count() >= words);
            Ok(whole
                .map(|term| self.vocabulary.find(term))
                .transpose()?
                .flatten()
                .or(self.vocabulary.find(word)?))
        };
        words.iter().zip(tally.matrix.outer_iterator()).map(column).collect()
    }

    /// The `n` columns nearest to the sum of the unit vectors of `plus`, less those of `minus`.
    pub fn similar_words(&self, plus: &[&str], minus: &[&str], n: usize) -> Result<Vec<Hit>> {
        let (vectors, words) = (self.term_vectors()?, [plus, minus].concat());
        let signed =
            self.columns_of(&words)?.into_iter().enumerate().map(|(at, column)| match column {
                Some(column) => Ok((column, if at < plus.len() { 1.0 } else { -1.0 })),
                None => Err(ModelError::UnknownWord {
                    word: words[at].into(),
                    near: self.near_spellings(words[at])?,
                }),
            });
        Ok(nearest(&vectors, &[signed.collect::<Result<_>>()?], n).remove(0))
    }

    /// The closest first, and then the most frequent.
    fn near_spellings(&self, word: &str) -> Result<Vec<String>> {
        let (word, mut near) = (word.to_lowercase(), Vec::new());
        let most = (word.chars().count() / 3).clamp(1, 3);
        for column in self.columns_by_frequency()? {
            let term = self.term(column)?;
            let distance = (term.len().abs_diff(word.len()) <= 4 * most)
                .then(|| strsim::osa_distance(term, &word));
            near.extend(
                distance.filter(|&distance| distance <= most).map(|distance| (distance, term)),
            );
        }
        near.sort_by_key(|entry| entry.0);
        Ok(near.into_iter().take(SUGGESTIONS).map(|entry| entry.1.into()).collect())
    }

    /// How well cosines follow people's ratings of word pairs.
    pub fn score_pairs(&self, pairs: &[(String, String, f64)]) -> Result<WordScore> {
        let (vectors, words): (_, Vec<&str>) =
            (self.term_vectors()?, pairs.iter().flat_map(|pair| [&*pair.0, &*pair.1]).collect());
        let (columns, scales, vectors) =
            (self.columns_of(&words)?, inverse_lengths(vectors.view()), &vectors);
        let rated = |(both, pair): (&[Option<usize>], &(String, String, f64))| {
            let (a, b) = (both[0]?, both[1]?);
            let dot: f32 = vectors.row(a).iter().zip(vectors.row(b)).map(|(a, b)| a * b).sum();
            Some((f64::from(dot * scales[a] * scales[b]), pair.2))
        };
        let covered: Vec<_> = columns.chunks(2).zip(pairs).filter_map(rated).collect();
        Ok(WordScore { score: spearman(&covered), covered: covered.len(), items: pairs.len() })
    }

    /// How often `b − a + c` is nearest to `d`, among the 30,000 most frequent words.
    pub fn score_analogies(&self, analogies: &[[String; 4]]) -> Result<WordScore> {
        let (all, mut common) = (self.term_vectors()?, self.columns_by_frequency()?);
        common.truncate(ANALOGY_WORDS);
        common.sort_unstable();
        let vectors = Panel::from_fn(common.len(), all.cols(), |row, at| all.row(common[row])[at]);
        let columns =
            self.columns_of(&analogies.iter().flatten().map(String::as_str).collect::<Vec<_>>())?;
        let question = |four: &[Option<usize>]| {
            let row = |at: usize| common.binary_search(&four[at]?).ok();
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
}

/// For each signed sum of unit rows, the `n` nearest other rows.
fn nearest(vectors: &Panel<f32>, sums: &[Vec<(usize, f32)>], n: usize) -> Vec<Vec<Hit>> {
    let scales = inverse_lengths(vectors.view());
    let of_batch = |sums: &[Vec<(usize, f32)>]| -> Vec<_> {
        let entry = |sum: usize, at: usize| {
            sums[sum].iter().map(|&(row, sign)| sign * scales[row] * vectors.row(row)[at]).sum()
        };
        let mut cosines = DenseIndex::new(vectors.view(), &scales)
            .cosines(Panel::from_fn(sums.len(), vectors.cols(), entry).view());
        let best = |(cosines, sum): (&mut [f32], &Vec<(usize, f32)>)| {
            sum.iter().for_each(|&(row, _)| cosines[row] = NO_SCORE);
            top(cosines, n)
        };
        cosines.par_rows_mut().zip(sums).map(best).collect()
    };
    sums.chunks(BATCH).flat_map(of_batch).collect()
}
