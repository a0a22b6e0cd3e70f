//! Groups of options that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use lsa_io::{Encoding, InputFormat, ReadOptions, Unit};
use lsa_model::{Budget, FitOptions, Frequency, TermOptions, Weighting};
use lsa_weight::{Association, Local, Scheme, WeightError};

use crate::failure::{Usage, refuse};
use crate::matrix_input::MatrixInput;
use crate::method::{MethodArgs, MethodName};
pub use crate::text_args::TextArgs;

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Common {
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Seed of the solvers' random starts [default: 0; in a refit, the model's]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Show no progress or notes, only warnings and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Memory that a fit may use, such as 500M or 2G; a larger one goes through the disk [default:
    /// four fifths of what is available]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Folder for temporary files [default: the system's]
    #[arg(long, global = true, value_name = "DIR", value_parser = parse_folder)]
    temp_dir: Option<PathBuf>,
}

impl Common {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub fn budget(&self) -> Budget {
        let available = || crate::memory::available().map_or(u64::MAX, |bytes| bytes / 5 * 4);
        let budget = Budget::new(self.memory.unwrap_or_else(available));
        Budget { temp_dir: self.temp_dir.clone().unwrap_or(budget.temp_dir), ..budget }
    }
}

fn parse_folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("expected a folder that exists")
}

pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=u32::MAX.into())
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let sized = upper.trim_end_matches('B').trim_end_matches('I');
    let shift = ["K", "M", "G", "T"]
        .iter()
        .position(|unit| sized.ends_with(unit))
        .map_or(0, |at| 10 * (at + 1));
    match sized[..sized.len() - usize::from(shift > 0)].trim().parse::<f64>() {
        Ok(number) if number > 0.0 => Ok((number * (1u64 << shift) as f64) as u64),
        _ => Err("expected a size, such as 500M or 2G"),
    }
}

fn parse_filter(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(field, value)| (field.into(), value.into()))
        .ok_or("expected FIELD=VALUE")
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Reading documents")]
pub struct ReadArgs {
    /// Field with the text; repeat it to join several [default: text]
    #[arg(long, value_name = "FIELD")]
    text_field: Vec<String>,
    /// Field with the id [default: id, or else the line number]
    #[arg(long, value_name = "FIELD")]
    id_field: Option<String>,
    /// Field with the label [default: label]
    #[arg(long, value_name = "FIELD")]
    label_field: Option<String>,
    /// Read only records with this value; repeat it for more fields, or more values of one
    #[arg(long = "where", value_name = "FIELD=VALUE", value_parser = parse_filter)]
    filters: Vec<(String, String)>,
    /// What a document is in plain text: sentence, line, paragraph or file [default: a line of
    /// one file, or each of several files]
    #[arg(long, value_name = "UNIT")]
    per: Option<Unit>,
    /// The sheet of a workbook [default: the first with the text field]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Go on past broken records, and list them
    #[arg(long)]
    pub skip_bad: bool,
    /// text, html, markdown, csv, tsv, json, jsonl, xlsx, parquet; or for counts mtx, npz, uci,
    /// lda-c, svmlight [default: by the name]
    #[arg(long, value_name = "FORMAT")]
    pub input_format: Option<InputFormat>,
    /// Encoding of files without a byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    pub matrix: MatrixInput,
}

impl ReadArgs {
    /// Whether an option was given that only text has a use for.
    pub fn is_for_text(&self) -> bool {
        let names_field =
            !self.text_field.is_empty() || self.id_field.is_some() || self.label_field.is_some();
        names_field
            || !self.filters.is_empty()
            || self.per.is_some()
            || self.sheet.is_some()
            || self.skip_bad
    }

    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            format: self.input_format,
            encoding: self.encoding,
            unit: self.per,
            text_fields: self.text_field.clone(),
            id_field: self.id_field.clone(),
            label_field: self.label_field.clone(),
            filters: self.filters.clone(),
            sheet: self.sheet.clone(),
            skip_bad: self.skip_bad,
            ..ReadOptions::default()
        }
    }
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Terms and weights")]
pub struct MatrixArgs {
    /// Leave out terms in fewer documents: a number, or a share such as 0.01 [default: 1, and 2
    /// from 1,000 documents on]
    #[arg(long, value_name = "N")]
    min_df: Option<Frequency>,
    /// Leave out terms in more documents: a number, or a share such as 0.5
    #[arg(long, value_name = "N")]
    max_df: Option<Frequency>,
    /// Keep only this many of the most frequent terms
    #[arg(long, value_name = "N", value_parser = positive())]
    max_terms: Option<usize>,
    /// tfidf, tfidf-log10, tfidf-log10-plain, raw, binary, log, sklearn, sklearn-sublinear,
    /// gensim, log-entropy, bm25, or SMART letters such as lnc.ltc [default: tfidf; raw for counts and plsi].
    /// For windows: raw, pmi, ppmi, npmi or signed-pmi [default: raw; ppmi for words]
    #[arg(long, value_name = "NAME", value_parser = parse_weighting)]
    weighting: Option<WeightingName>,
    /// Base of the weighting's logarithms [default: its own]
    #[arg(long, value_name = "X")]
    log_base: Option<f64>,
    /// How slowly repeats saturate in bm25 [default: 1.2]
    #[arg(long, value_name = "X")]
    k1: Option<f64>,
    /// How much length matters in bm25, from 0 to 1 [default: 0.75]
    #[arg(long, value_name = "X")]
    b: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum WeightingName {
    Documents(Weighting),
    Pairs(Association),
}

fn parse_weighting(name: &str) -> Result<WeightingName, WeightError> {
    Ok(WeightingName::Pairs(match name {
        "pmi" => Association::Pmi,
        "ppmi" => Association::Ppmi,
        "npmi" => Association::Npmi,
        "signed-pmi" => Association::Signed,
        _ => return name.parse().map(WeightingName::Documents),
    }))
}

impl MatrixArgs {
    /// The weighting of word × context counts; `None` for raw ones.
    pub fn association(&self, default: Option<Association>) -> Result<Option<Association>, Usage> {
        refuse(
            &[("--log-base, --k1 or --b", self.log_base.or(self.k1).or(self.b).is_some())],
            "to windows",
        )?;
        match self.weighting {
            None => Ok(default),
            Some(WeightingName::Pairs(association)) => Ok(Some(association)),
            Some(WeightingName::Documents(raw)) if raw.documents == Scheme::RAW => Ok(None),
            Some(_) => {
                Err(Usage("for windows, --weighting is raw, pmi, ppmi, npmi or signed-pmi".into()))
            }
        }
    }

    pub fn terms(&self) -> TermOptions {
        TermOptions { min_df: self.min_df, max_df: self.max_df, max_terms: self.max_terms }
    }

    /// `None` if no option touches it.
    pub fn chosen_weighting(&self, default: Weighting) -> Result<Option<Weighting>, Usage> {
        let is_chosen = self.weighting.is_some() || self.log_base.or(self.k1).or(self.b).is_some();
        is_chosen.then(|| self.weighting(default)).transpose()
    }

    pub fn weighting(&self, default: Weighting) -> Result<Weighting, Usage> {
        let mut weighting = match self.weighting {
            None => default,
            Some(WeightingName::Documents(weighting)) => weighting,
            Some(WeightingName::Pairs(_)) => {
                return Err(Usage("a PMI --weighting is for `words` and `counts --window`".into()));
            }
        };
        for scheme in [&mut weighting.documents, &mut weighting.queries] {
            scheme.log_base = self.log_base.unwrap_or(scheme.log_base);
            match &mut scheme.local {
                Local::Bm25 { k1, b } => (*k1, *b) = (self.k1.unwrap_or(*k1), self.b.unwrap_or(*b)),
                _ => refuse(
                    &[("--k1", self.k1.is_some()), ("--b", self.b.is_some())],
                    "without --weighting bm25",
                )?,
            }
            scheme.validate().map_err(Usage::of)?;
        }
        Ok(weighting)
    }
}

/// All that shapes a model, beside its documents.
#[derive(Args, Default, PartialEq)]
pub struct ModelArgs {
    /// Another field to store, for `topics --by` and `cluster --by`; repeat it for more
    #[arg(long, value_name = "FIELD", help_heading = "Reading documents")]
    pub keep_field: Vec<String>,
    #[command(flatten)]
    pub method: MethodArgs,
    #[command(flatten)]
    pub text: TextArgs,
    #[command(flatten)]
    pub matrix: MatrixArgs,
}

impl ModelArgs {
    pub fn options(&self, default: MethodName, common: &Common) -> Result<FitOptions, Usage> {
        let mut options = FitOptions {
            method: self.method.method(default)?,
            terms: self.matrix.terms(),
            weighting: None,
            thorough: self.method.thorough,
            seed: common.seed(),
            memory: None,
        };
        options.weighting = self.matrix.chosen_weighting(options.weighting())?;
        options.validate().map_err(Usage::of)?;
        Ok(options)
    }
}
