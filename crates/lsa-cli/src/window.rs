//! The options of word × context counts.

use clap::{Args, ValueEnum};
use lsa_counts::{Decay, Pruning, Side, WindowOptions};
use lsa_weight::{Association, PmiOptions};

use crate::args::{MatrixArgs, positive, share};
use crate::failure::{Usage, refuse};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DecayName {
    Flat,
    Linear,
    Harmonic,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SideName {
    Both,
    Left,
    Right,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Windows")]
pub struct WindowArgs {
    /// Context words on each side of a word [default for words: 5]
    #[arg(long, value_name = "N", value_parser = positive())]
    pub window: Option<usize>,
    /// How a context word's weight falls with its distance [default: flat; for words, linear]
    #[arg(long)]
    decay: Option<DecayName>,
    /// Where the context words are [default: both]
    #[arg(long)]
    side: Option<SideName>,
    /// Thin out the words that are more frequent than this [default: 0, none; for words, 1e-4]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    subsample: Option<f64>,
    /// Take rarer words out of the text [default: 1; for words, 5]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Keep only this many of the most frequent context words; --max-terms limits the focus words
    #[arg(long, value_name = "N", value_parser = positive())]
    max_contexts: Option<usize>,
    /// Take log2 of this from each PMI [default: 1; for words, 0.8]
    #[arg(long, value_name = "K")]
    shift: Option<f64>,
    /// Raise context counts to this power in PMI [default: 1; for words, 0.9]
    #[arg(long, value_name = "X")]
    smoothing: Option<f64>,
}

impl WindowArgs {
    /// The defaults with these options laid over them. Without PMI the counts stay raw.
    pub fn options(
        &self,
        matrix: &MatrixArgs,
        mut default: WindowOptions,
        pmi: Option<PmiOptions>,
    ) -> Result<(WindowOptions, Option<PmiOptions>), Usage> {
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
                ("--decay", self.decay.is_some_and(|decay| decay != DecayName::Flat)),
                ("--subsample", self.subsample > Some(0.0)),
            ];
            refuse(&distorted, "to signed-pmi, whose test needs plain counts")?;
            (default.decay, default.subsample) = (Decay::Flat, 0.0);
        }
        let terms = matrix.terms();
        let limits = Pruning {
            min_df: terms.min_df.unwrap_or(default.focus.min_df),
            max_df: terms.max_df.unwrap_or(default.focus.max_df),
            max_terms: None,
        };
        let window = WindowOptions {
            size: self.window.unwrap_or(default.size),
            decay: self.decay.map_or(default.decay, |name| {
                [Decay::Flat, Decay::Linear, Decay::Harmonic][name as usize]
            }),
            side: self
                .side
                .map_or(default.side, |name| [Side::Both, Side::Left, Side::Right][name as usize]),
            subsample: self.subsample.unwrap_or(default.subsample),
            min_count: self.min_count.unwrap_or(default.min_count),
            focus: Pruning { max_terms: terms.max_terms, ..limits },
            contexts: Pruning { max_terms: self.max_contexts, ..limits },
        };
        window.validate().map_err(Usage::of)?;
        pmi.iter().try_for_each(PmiOptions::validate).map_err(Usage::of)?;
        Ok((window, pmi))
    }
}
