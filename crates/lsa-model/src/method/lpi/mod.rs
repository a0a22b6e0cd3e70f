//! LPI: a graph of neighbours or of labels, and then the map that keeps it.

mod codebook;
mod findings;
mod job;
mod labeller;
mod learner;
mod settings;

pub use codebook::Code;
pub(crate) use codebook::Keywords;
pub use findings::LpiFit;
pub use labeller::{Guess, Labeller};
pub use settings::LpiSettings;
pub use settings::is_short;
pub(crate) use settings::{wants_guide, without_structure};
