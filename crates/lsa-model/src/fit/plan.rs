//! Where a job keeps its rows, by an estimate of its memory in either place.

use lsa_counts::Bounds;

use crate::budget::{Budget, Place, Sizes};
use crate::error::{ModelError, Result};
use crate::method::contract::Settings;
use crate::method::plsi::PlsiSettings;
use crate::options::FitOptions;

/// What the allocator keeps of the buffers that blocks have passed through.
const SLACK: u64 = 8 << 20;

/// The place of a job's rows, and how they are cut if they spill.
#[derive(Clone)]
pub(crate) struct Plan {
    pub place: Place,
    pub bounds: Bounds,
    /// The bytes that are taken while the method works, beside its own.
    pub taken: u64,
}

/// The bytes that a job's method needs in each place.
pub(crate) struct Needs {
    pub in_memory: u64,
    /// `None` if it cannot spill.
    pub spilled: Option<u64>,
}

impl Needs {
    pub fn of_fit(options: &FitOptions, sizes: Sizes) -> Self {
        let settings = options.method.settings();
        let bytes = |place| settings.map_or(0, |settings| settings.bytes_needed(sizes, place));
        if options.thorough {
            let ensemble = PlsiSettings::ensemble(sizes.rows.min(sizes.terms));
            let more = ensemble.bytes_needed(sizes, Place::Memory) + graph_bytes(sizes);
            return Self { in_memory: bytes(Place::Memory) + more, spilled: None };
        }
        let can_spill = settings.is_none_or(Settings::can_spill);
        Self { in_memory: bytes(Place::Memory), spilled: can_spill.then(|| bytes(Place::Spilled)) }
    }
}

/// The raw counts and the neighbour graph of a thorough model.
pub(crate) fn graph_bytes(sizes: Sizes) -> u64 {
    (24 * sizes.entries + 600 * sizes.rows) as u64
}

impl Plan {
    /// Memory if the job fits there, or else the disk. A job that fits in neither is refused.
    pub fn choose(sizes: Sizes, needs: Needs, bounds: Bounds) -> Result<Self> {
        let in_memory = Self::in_place(Place::Memory, sizes, &bounds);
        let mut needed = in_memory.peak(sizes, needs.in_memory);
        if needed <= bounds.memory {
            return Ok(in_memory);
        }
        if let Some(method) = needs.spilled {
            let spilled = Self::in_place(Place::Spilled, sizes, &bounds);
            needed = needed.min(spilled.peak(sizes, method));
            if needed <= bounds.memory {
                return Ok(spilled);
            }
        }
        Err(ModelError::OverBudget { needed, allowed: bounds.memory })
    }

    /// Where to gather counts of about these sizes, before it is known what the method needs.
    pub fn place_of_counts(sizes: Sizes, budget: &Budget) -> Place {
        let in_memory = Self::in_place(Place::Memory, sizes, &budget.bounds(0));
        if in_memory.peak(sizes, 0) <= budget.memory { Place::Memory } else { Place::Spilled }
    }

    fn in_place(place: Place, sizes: Sizes, bounds: &Bounds) -> Self {
        // In memory the counts, the index for search, and the weights with their transpose stay.
        let rows = match place {
            Place::Memory => (32 * sizes.entries + 80 * sizes.rows) as u64,
            Place::Spilled => SLACK + (32 * bounds.block() + 16 * sizes.rows) as u64,
        };
        Self { place, bounds: bounds.clone(), taken: Budget::PROGRAM + sizes.resident + rows }
    }

    /// Weighting makes copies that are gone by the time the method starts.
    fn peak(&self, sizes: Sizes, method: u64) -> u64 {
        let copies = match self.place {
            Place::Memory => 16 * sizes.entries,
            Place::Spilled => 48 * self.bounds.block(),
        };
        self.taken + method.max(copies as u64)
    }

    /// The bytes of an array by row that may stay in memory.
    pub fn room(&self) -> u64 {
        match self.place {
            Place::Memory => u64::MAX,
            Place::Spilled => 0,
        }
    }
}

/// How to cut the rows of a fit, each of which will get a vector.
pub(crate) fn bounds_of_fit(options: &FitOptions, budget: &Budget) -> Bounds {
    let large = Sizes { rows: u32::MAX as usize, ..Sizes::default() };
    let settings = options.method.settings();
    budget.bounds(settings.map_or(0, |settings| settings.expected_dimensions(large)))
}
