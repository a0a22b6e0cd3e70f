use crate::Error;

/// A hook that long work calls between its steps, to show progress and to allow cancelling.
///
/// Any closure with the signature of [`Progress::update`] is one.
pub trait Progress: Sync {
    /// `done` of `total` units of `stage` are finished. Return [`Error::Cancelled`] to stop.
    fn update(&self, stage: &'static str, done: usize, total: Option<usize>) -> Result<(), Error>;
}

impl<F: Fn(&'static str, usize, Option<usize>) -> Result<(), Error> + Sync> Progress for F {
    fn update(&self, stage: &'static str, done: usize, total: Option<usize>) -> Result<(), Error> {
        self(stage, done, total)
    }
}

/// Shows nothing and never cancels.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {
    fn update(&self, _: &'static str, _: usize, _: Option<usize>) -> Result<(), Error> {
        Ok(())
    }
}
