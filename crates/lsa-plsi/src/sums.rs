//! What the shards of a fit hand back.

use lsa_linalg::{Panel, Real};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kernel::padded;

/// What a task gives, which adds up over shards.
#[derive(Default, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub struct Sums<T: Real> {
    pub(crate) numbers: Vec<f64>,
    pub(crate) by_term: Panel<T>,
}

impl<T: Real> Sums<T> {
    /// Adds those of other shards.
    pub fn add(&mut self, other: Self) {
        self.add_numbers(other.numbers);
        if self.by_term.rows() == 0 {
            self.by_term = other.by_term;
        } else {
            let rows = self.by_term.par_rows_mut().enumerate();
            rows.for_each(|(term, sums)| {
                sums.iter_mut().zip(other.by_term.row(term)).for_each(|(sum, &part)| *sum += part)
            });
        }
    }

    pub(crate) fn add_numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        for (at, number) in numbers.into_iter().enumerate() {
            match self.numbers.get_mut(at) {
                Some(sum) => *sum += number,
                None => self.numbers.push(number),
            }
        }
    }

    pub(crate) fn by_term(&mut self, terms: usize, topics: usize) -> &mut Panel<T> {
        if self.by_term.rows() == 0 {
            self.by_term = Panel::zeros(terms, padded::<T>(topics));
        }
        &mut self.by_term
    }
}
