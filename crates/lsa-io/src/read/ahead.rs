//! Opens the files of a collection in order. PDF and office files take long, so several are parsed
//! at once.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::fields::Selector;
use super::source::{Contents, Source};
use super::{ReadError, ReadOptions};

/// Files for each thread, so that one long file seldom leaves the other threads idle.
const FILES_A_THREAD: usize = 8;
/// Parsing a file seldom takes more memory than this many times its size.
const MEMORY_COST: u64 = 200;

pub(super) struct Opened {
    pub source: Source,
    pub selector: Selector,
    pub contents: Result<Contents, ReadError>,
}

pub(super) struct Ahead {
    pub waiting: VecDeque<Source>,
    ready: VecDeque<Opened>,
}

impl Ahead {
    pub fn new(sources: Vec<Source>) -> Self {
        Self { waiting: sources.into(), ready: VecDeque::new() }
    }

    pub fn next(&mut self, options: &ReadOptions) -> Option<Opened> {
        let open = |source: Source| {
            let mut selector = Selector::new(options);
            let contents = source.open(options, &mut selector);
            Opened { source, selector, contents }
        };
        if self.ready.is_empty() {
            let together: Vec<_> = self.waiting.drain(..self.documents_that_fit(options)).collect();
            if together.is_empty() {
                return self.waiting.pop_front().map(open);
            }
            self.ready = together.into_par_iter().with_max_len(1).map(open).collect();
        }
        self.ready.pop_front()
    }

    /// How many of the next files may be parsed together.
    fn documents_that_fit(&self, options: &ReadOptions) -> usize {
        let mut room = options.memory.unwrap_or(u64::MAX) / MEMORY_COST;
        let mut fits = |source: &Source| {
            let size = source.place.path.metadata().map_or(0, |file| file.len());
            room.checked_sub(size).map(|rest| room = rest).is_some()
        };
        let next = self.waiting.iter().take(FILES_A_THREAD * rayon::current_num_threads());
        next.take_while(|source| source.is_document() && fits(source)).count()
    }
}
