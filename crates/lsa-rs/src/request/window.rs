//! Which words count as a word's context.

use lsa_counts::{Pruning, WindowOptions};
use lsa_weight::{Association, PmiOptions};

use super::checks::{at_least_one, refuse, within};
use super::choice::choice;
use super::terms::TermRequest;
use crate::error::{Error, Result};

choice! {
    /// How a context word's weight falls with its distance.
    Decay for lsa_counts::Decay {
        Flat = "flat",
        Linear = "linear",
        Harmonic = "harmonic",
    }
}

choice! {
    /// Where the context words are.
    Side for lsa_counts::Side {
        Both = "both",
        Left = "left",
        Right = "right",
    }
}

/// The options of word × context counts.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Windows"))]
pub struct WindowRequest {
    /// Context words on each side of a word [default for words: 5]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub window: Option<usize>,
    /// How a context word's weight falls with its distance [default: flat; for words, linear]
    #[cfg_attr(feature = "clap", arg(long))]
    pub decay: Option<Decay>,
    /// Where the context words are [default: both]
    #[cfg_attr(feature = "clap", arg(long))]
    pub side: Option<Side>,
    /// Thin out the words that are more frequent than this [default: 0, none; for words, 1e-4]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SHARE"))]
    pub subsample: Option<f64>,
    /// Take rarer words out of the text [default: 1; for words, 5]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub min_count: Option<u64>,
    /// Keep only this many of the most frequent context words; --max-terms limits the focus words
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_contexts: Option<usize>,
    /// Take log2 of this from each PMI [default: 1; for words, 0.8]
    #[cfg_attr(feature = "clap", arg(long, value_name = "K"))]
    pub shift: Option<f64>,
    /// Raise context counts to this power in PMI [default: 1; for words, 0.9]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub smoothing: Option<f64>,
}

impl WindowRequest {
    /// The defaults with these options laid over them. Without PMI the counts stay raw.
    pub(crate) fn options(
        &self,
        matrix: &TermRequest,
        mut default: WindowOptions,
        pmi: Option<PmiOptions>,
    ) -> Result<(WindowOptions, Option<PmiOptions>)> {
        at_least_one(&[("--window", self.window), ("--max-contexts", self.max_contexts)])?;
        within("--subsample", self.subsample, 0.0..=1.0)?;
        let pmi = matrix.association(pmi.map(|pmi| pmi.association))?.map(|association| {
            let default = pmi.unwrap_or(PmiOptions::new(association));
            PmiOptions {
                association,
                shift: self.shift.unwrap_or(default.shift),
                smoothing: self.smoothing.unwrap_or(default.smoothing),
            }
        });
        refuse(
            &[("--shift or --smoothing", pmi.is_none() && self.shift.or(self.smoothing).is_some())],
            "to raw counts",
        )?;
        if pmi.is_some_and(|pmi| pmi.association == Association::Signed) {
            let distorted = [
                ("--decay", self.decay.is_some_and(|decay| decay != Decay::Flat)),
                ("--subsample", self.subsample > Some(0.0)),
            ];
            refuse(&distorted, "to signed-pmi, whose test needs plain counts")?;
            (default.decay, default.subsample) = (Decay::Flat.into(), 0.0);
        }
        let terms = matrix.terms()?;
        let limits = Pruning {
            min_df: terms.min_df.unwrap_or(default.focus.min_df),
            max_df: terms.max_df.unwrap_or(default.focus.max_df),
            max_terms: None,
        };
        let window = WindowOptions {
            size: self.window.unwrap_or(default.size),
            decay: self.decay.map_or(default.decay, Into::into),
            side: self.side.map_or(default.side, Into::into),
            subsample: self.subsample.unwrap_or(default.subsample),
            min_count: self.min_count.unwrap_or(default.min_count),
            focus: Pruning { max_terms: terms.max_terms, ..limits },
            contexts: Pruning { max_terms: self.max_contexts, ..limits },
        };
        window.validate().map_err(Error::usage)?;
        pmi.iter().try_for_each(PmiOptions::validate).map_err(Error::usage)?;
        Ok((window, pmi))
    }
}
