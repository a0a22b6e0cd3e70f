//! The blocks of a fit that has spilled: the counts, and beside them each document's mix.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use lsa_core::Error;
use lsa_linalg::Panel;
use lsa_plsi::{Shard, Sums, Task};
use lsa_store::{BlockBuffer, Spill, Spilled, SpilledBlocks};

pub(crate) struct SpilledMixes<'a> {
    counts: &'a SpilledBlocks<f32>,
    spill: Spill,
    state: Mutex<State>,
}

/// A panel's width, and where its entries are.
type Saved = (usize, Spilled<f32>);

#[derive(Default)]
struct State {
    /// For each block its two panels.
    saved: Vec<[Option<Saved>; 2]>,
    panels: [Panel<f32>; 2],
    buffers: [BlockBuffer<f32>; 2],
}

impl<'a> SpilledMixes<'a> {
    /// `counts` must have its transposes.
    pub fn new(counts: &'a SpilledBlocks<f32>, folder: &Path) -> io::Result<Self> {
        let state =
            State { saved: counts.heights().map(|_| [None, None]).collect(), ..State::default() };
        Ok(Self { counts, spill: Spill::new_in(folder)?, state: state.into() })
    }
}

impl lsa_plsi::Shards<f32> for SpilledMixes<'_> {
    fn run(&self, task: &Task<f32>) -> Result<Sums<f32>, Error> {
        let State { saved, panels, buffers: [rows, columns] } =
            &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let needs = task.needs();
        let mut sums = Sums::default();
        let mut first_row = 0;
        for (block, (height, saved)) in self.counts.heights().zip(saved).enumerate() {
            for at in (0..2).filter(|&at| needs.reads[at]) {
                let (width, entries) = saved[at].as_ref().expect("an earlier task wrote it");
                panels[at].reshape(height, *width);
                self.spill.read(entries, panels[at].as_mut_slice())?;
            }
            let counts = needs.counts.then(|| self.counts.load(block, false, rows)).transpose()?;
            let by_term =
                needs.by_term.then(|| self.counts.load(block, true, columns)).transpose()?;
            task.run(Shard { first_row, counts, by_term, state: panels }, &mut sums)?;
            if let Some(at) = needs.writes {
                let width = panels[at].cols();
                let entries = panels[at].as_slice();
                match &mut saved[at] {
                    Some((same, place)) if *same == width => self.spill.replace(place, entries)?,
                    other => *other = Some((width, self.spill.put(entries)?)),
                }
            }
            first_row += height;
        }
        Ok(sums)
    }
}
