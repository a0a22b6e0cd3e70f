use crate::SvdError;
use crate::error::require;

/// How many dimensions to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank {
    /// This many; an error if the matrix has a lower rank.
    Exactly(usize),
    /// This many, or the rank of the matrix if that is lower.
    AtMost(usize),
    /// This many, up to the shorter side. Directions beyond the rank are orthonormal, have
    /// singular value 0, and give every row the coordinate 0.
    Padded(usize),
    /// The fewest that hold this share of the energy `Σσ²`, above 0 and at most 1.
    Energy(f64),
}

/// What to fit. Start from [`SvdOptions::new`].
#[derive(Clone, Debug, PartialEq)]
pub struct SvdOptions {
    /// How many dimensions to keep.
    pub rank: Rank,
    /// Whether to centre the columns, which makes it PCA.
    pub center: bool,
    /// `p` in `a·V·Σ^(p−1)`: 1 gives the rows of `U·Σ`, 0 those of `U`.
    pub power: f64,
    /// The relative error allowed in each singular value.
    pub tolerance: f64,
    /// Restarts after which the solver gives up, and reports that it did not converge.
    pub max_restarts: usize,
    /// Seeds the starting block.
    pub seed: u64,
    /// Bytes that the solver may use beside the matrix. It stops with an error before it takes more.
    pub memory: Option<u64>,
}

impl SvdOptions {
    /// The default [`tolerance`](Self::tolerance).
    pub const TOLERANCE: f64 = 1e-4;

    /// Uncentred, with `p` = 1.
    pub fn new(rank: Rank) -> Self {
        Self {
            rank,
            center: false,
            power: 1.0,
            tolerance: Self::TOLERANCE,
            max_restarts: 200,
            seed: 0,
            memory: None,
        }
    }

    /// Checks the ranges of the options, as fitting does first.
    pub fn validate(&self) -> Result<(), SvdError> {
        match self.rank {
            Rank::Energy(share) => require(
                share > 0.0 && share <= 1.0,
                "the share of energy",
                "above 0 and at most 1",
            )?,
            Rank::Exactly(k) | Rank::AtMost(k) | Rank::Padded(k) => {
                require(k > 0, "the number of dimensions", "at least 1")?
            }
        }
        require((-2.0..=2.0).contains(&self.power), "the power of Σ", "from -2 to 2")?;
        require((1e-15..=0.1).contains(&self.tolerance), "the tolerance", "from 1e-15 to 0.1")
    }
}
