//! LPI for a model: its map and, if it is supervised, its labeller.

use lsa_lpi::Lpi;

use super::codebook::RIDGE_FOR_GUESSES;
use super::findings::LpiFit;
use super::labeller::Labeller;
use super::learner::{Example, Learner};
use super::settings::{LpiSettings, with_findings, without_structure};
use crate::error::{ModelError, Result};
use crate::method::contract::{Job, Labels};
use crate::method::vectors::{Folded, TermVectors, empty_rows};

/// A label with fewer coded rows than this is filled up with rows that the codebook gives it.
const ENOUGH_EXAMPLES: usize = 40;

impl LpiSettings {
    pub(crate) fn fit_job(&self, job: &mut Job) -> Result<(LpiFit, TermVectors)> {
        let rows = job.rows.whole();
        let (lpi, fit) = match self.supervised {
            true => self.fit_labels(job)?,
            false => self.fit(rows, rows, &vec![None; rows.rows()], job.seed, job.progress)?,
        };
        job.fold_in(|rows| Folded::by_linear_map(&lpi, &[0.0], rows))?;
        Ok((fit, lpi.components.into()))
    }

    fn fit_labels(&self, job: &Job) -> Result<(Lpi<f32>, LpiFit)> {
        let Labels { classes, keywords, is_guided, has_class_factors } = job.labels;
        let &Job { seed, progress, .. } = job;
        let rows = job.rows.whole();
        let labels = classes.names.len();
        if labels == 0 {
            return Err(ModelError::NoLabels);
        }
        let mut of_row = classes.of_row.clone();
        empty_rows(rows).into_iter().for_each(|row| of_row[row] = None);
        let coded: Vec<_> = Example::all(&of_row);

        let guide =
            || without_structure(self.guide(labels).fit(rows, rows, &of_row, seed, progress));
        let guide = is_guided.then(guide).transpose()?.flatten();
        let learner = Learner {
            options: self.solver(self.dimensions.unwrap_or(labels), labels, seed),
            rows,
            guide: guide.as_ref().map(|guide| &guide.0),
            has_class_factors: *has_class_factors,
            progress,
        };
        let guessed = keywords.guess(&learner)?;
        let mut examples = coded.clone();
        let mut ridge = 1.0;
        if coded.is_empty() {
            if guessed.is_empty() && !self.codebook.is_empty() {
                return Err(ModelError::NoKeywords);
            }
            examples = guessed;
            ridge = RIDGE_FOR_GUESSES;
        } else {
            let mut room = vec![ENOUGH_EXAMPLES; labels];
            coded.iter().for_each(|coded| room[coded.class] = room[coded.class].saturating_sub(1));
            let uncoded = guessed.into_iter().filter(|guess| of_row[guess.row].is_none());
            examples.extend(Example::sample(uncoded.collect(), room, seed));
        }

        let learnt = learner.learn(&examples, ridge)?;
        let trials = learner.cross_validate(&examples, coded.len(), job.spans)?;
        let classifier = learnt.classifier(trials.blend);
        let labeller = Labeller::new(classes.names.clone(), &classifier, &trials, keywords);
        let (lpi, fit) =
            with_findings((learnt.map, learnt.report), guide.and_then(|guide| guide.1.recall));
        Ok((lpi, LpiFit { labeller: Some(labeller), ..fit }))
    }
}
