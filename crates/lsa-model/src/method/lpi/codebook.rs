//! Labels from a codebook: names, each with a few keywords.

use lsa_core::{CsrView, Progress, Reducer};
use lsa_counts::{Analyzer, Lexicon, NO_COLUMN};
use lsa_lpi::{Lpi, LpiOptions};
use lsa_neighbors::top;
use lsa_sparse::filter_entries;
use rayon::prelude::*;

use super::learner::{Example, Learner, leaders};
use super::settings::without_structure;
use crate::corpus::classes::Classes;
use crate::error::Result;

/// Guessed labels are often wrong, so a fit to nothing else gets this many times the ridge.
pub(super) const RIDGE_FOR_GUESSES: f64 = 10.0;
/// The most rows that teach one label, so that a label with a common keyword swamps no other.
const MOST_SEEDS: usize = 300;

/// One entry of a codebook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// The label. Entries with the same one are merged.
    pub name: String,
    /// Words or phrases that speak for it.
    pub words: Vec<String>,
}

/// A codebook in a collection's columns.
#[derive(Default)]
pub(crate) struct Keywords {
    /// Each keyword's class, and the columns that a row must all have.
    found: Vec<(usize, Vec<usize>)>,
    labels: usize,
    /// The keywords that no row has.
    pub unused: Vec<String>,
}

impl Keywords {
    /// `classes` has the codebook's names, and `column_of` the column of each term.
    pub fn new(
        codebook: &[Code],
        classes: &Classes,
        analyzer: &Analyzer,
        lexicon: &Lexicon,
        column_of: &[u32],
    ) -> Self {
        let column = |term: &str| {
            let column = column_of[lexicon.terms.find_sorted(term)?];
            (column != NO_COLUMN).then_some(column as usize)
        };
        // Where the terms cannot be phrases, a phrase is all its words.
        let columns_of = |run: Vec<String>| -> Option<Vec<usize>> {
            let phrase = run.join(" ");
            match column(&phrase) {
                Some(column) => Some(vec![column]),
                None if analyzer.phrases.contains(&phrase) => None,
                None => run.iter().map(|word| column(word)).collect(),
            }
        };
        let mut keywords = Self { labels: classes.names.len(), ..Self::default() };
        for Code { name, words } in codebook {
            let class = classes.find(name).expect("the classes have the codebook's names");
            for word in words {
                let runs: Option<Vec<_>> =
                    analyzer.runs_of_terms(word).into_iter().map(columns_of).collect();
                match runs.filter(|runs| !runs.is_empty()) {
                    Some(runs) => keywords.found.push((class, runs.concat())),
                    None => keywords.unused.push(word.clone()),
                }
            }
        }
        keywords.found.sort();
        keywords.found.dedup();
        keywords
    }

    /// How many names the codebook has.
    pub fn labels(&self) -> usize {
        self.labels
    }

    /// The same, for a matrix that has only these columns, which are in order.
    pub fn among(&self, columns: &[usize]) -> Self {
        let renumbered = |(class, old): &(usize, Vec<usize>)| {
            Some((
                *class,
                old.iter()
                    .map(|column| columns.binary_search(column).ok())
                    .collect::<Option<_>>()?,
            ))
        };
        Self {
            found: self.found.iter().filter_map(renumbered).collect(),
            labels: self.labels,
            unused: Vec::new(),
        }
    }

    /// For each row that holds keywords, the label of the weightiest.
    pub fn best_matches(&self, rows: CsrView<f32>) -> Vec<Option<usize>> {
        (0..rows.rows()).into_par_iter().map(|row| best(&self.matches(rows, row))).collect()
    }

    /// [`guess`](Self::guess) for each of some weighted rows, or else their best matches.
    pub fn guess_by(
        &self,
        rows: CsrView<f32>,
        guide: Option<&Lpi<f32>>,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<usize>>> {
        let options = LpiOptions::new(self.labels);
        let learner = Learner { options, rows, guide, has_class_factors: false, progress };
        let mut guessed = self.guess(&learner)?;
        if guessed.is_empty() {
            return Ok(self.best_matches(rows));
        }
        // A fit to all the guesses puts many of them right.
        if let Some(learnt) =
            without_structure(learner.lenient().learn(&guessed, RIDGE_FOR_GUESSES))?
        {
            let scores = learnt.classifier(0.0).scores(learnt.map.transform(rows)?.view());
            guessed
                .iter_mut()
                .for_each(|example| example.class = leaders(scores.row(example.row)).0);
        }
        let mut labels = vec![None; rows.rows()];
        guessed.into_iter().for_each(|Example { row, class }| labels[row] = Some(class));
        Ok(labels)
    }

    /// How much of a row's weight is in each label's keywords.
    fn matches(&self, rows: CsrView<f32>, row: usize) -> Vec<f32> {
        let row = rows.outer_view(row).expect("the row exists");
        let mut scores = vec![0.0; self.labels];
        for (class, columns) in &self.found {
            let weights = columns.iter().map(|&column| row.get(column).copied().unwrap_or(0.0));
            scores[*class] += weights.fold(f32::MAX, f32::min);
        }
        scores
    }

    /// A label for each row that has words; none if the keywords of fewer than two labels occur.
    ///
    /// The rows that hold a keyword teach the other words. The keywords are hidden meanwhile, or
    /// nothing else would be learnt.
    pub(super) fn guess(&self, learner: &Learner) -> Result<Vec<Example>> {
        if self.found.is_empty() {
            return Ok(Vec::new());
        }
        let rows = learner.rows;
        let matched = self.best_matches(rows);
        let seeds = Example::sample(
            Example::all(&matched),
            vec![MOST_SEEDS; self.labels],
            learner.options.seed,
        );
        if seeds.iter().all(|seed| seed.class == seeds[0].class) {
            return Ok(Vec::new());
        }

        let mut is_keyword = vec![false; rows.cols()];
        self.found
            .iter()
            .flat_map(|keyword| &keyword.1)
            .for_each(|&column| is_keyword[column] = true);
        let others = filter_entries(rows, |_, column| !is_keyword[column]);
        let blind = Learner { rows: others.view(), ..learner.lenient() };
        let Some(learnt) = without_structure(blind.learn(&seeds, RIDGE_FOR_GUESSES))? else {
            return Ok(Example::all(&matched));
        };
        let scores = learnt.classifier(0.0).scores(learnt.map.transform(others.view())?.view());
        let guess = |row: usize| {
            let mut sums = self.matches(rows, row);
            sums.iter_mut().zip(scores.row(row)).for_each(|(sum, score)| *sum += score);
            best(&sums).filter(|_| !rows.indptr().outer_inds_sz(row).is_empty())
        };
        Ok(Example::all(&(0..rows.rows()).map(guess).collect::<Vec<_>>()))
    }
}

fn best(scores: &[f32]) -> Option<usize> {
    top(scores, 1).first().filter(|hit| hit.score > 0.0).map(|hit| hit.row)
}
