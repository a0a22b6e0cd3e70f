//! The options that choose a method and tune it.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use lsa_lpi::{LpiOptions, Solver};
use lsa_model::{Dimensions, LpiSettings, Method, PlsiSettings, SvdSettings, TopicCount};
use lsa_neighbors::{EdgeWeight, Search};
use lsa_plsi::{PlsiOptions, Temperature};

use crate::args::positive;
use crate::failure::{Usage, refuse};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MethodName {
    /// Truncated SVD
    Lsa,
    /// Truncated SVD of the centred matrix
    Pca,
    /// A map that keeps neighbours, or documents with one label, close
    Lpi,
    /// Topics as distributions of words
    Plsi,
    /// No reduction: compare the weighted terms
    None,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Method")]
pub struct MethodArgs {
    /// How to reduce the matrix [default: lsa]
    #[arg(long)]
    method: Option<MethodName>,
    /// Number of dimensions [default: by the number of documents]. For plsi also `auto`, to choose
    /// on held-out documents, or a list such as 32,64 for an ensemble
    #[arg(short, value_name = "N", value_parser = parse_k)]
    k: Option<TopicCount>,
    /// Relative error allowed in each singular value [default: 1e-4] or lpi's eigenvalues [1e-3]; for plsi, the relative gain
    /// in perplexity at which to stop [default: 5e-5]
    #[arg(long, value_name = "X")]
    tolerance: Option<f64>,
    /// Also fit a PLSI ensemble and a neighbour graph, for the best search
    #[arg(long)]
    pub thorough: bool,
    #[command(flatten)]
    svd: SvdArgs,
    #[command(flatten)]
    lpi: LpiArgs,
    #[command(flatten)]
    pub plsi: PlsiArgs,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "LSA and PCA")]
struct SvdArgs {
    /// Instead of -k: the fewest dimensions that hold this share of the energy, such as 0.5
    #[arg(long, value_name = "SHARE", conflicts_with = "k")]
    energy: Option<f64>,
    /// Power of the singular values in the vectors: 1 gives U·Σ, 0 gives U [default: 1]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    sigma_power: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum WeightName {
    Cosine,
    Heat,
    Binary,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum GraphName {
    Exact,
    Approximate,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SolverName {
    Regression,
    Direct,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "LPI")]
struct LpiArgs {
    /// Build the graph from the labels; documents without one take part through their neighbours
    #[arg(long)]
    supervised: bool,
    /// Neighbours of each document [default: 25]
    #[arg(long, value_name = "N", value_parser = positive())]
    neighbors: Option<usize>,
    /// Weight of an edge [default: cosine]
    #[arg(long, value_name = "WEIGHT")]
    edge_weight: Option<WeightName>,
    /// How neighbours are found [default: exact up to 50,000 documents]
    #[arg(long)]
    graph: Option<GraphName>,
    /// Spectral regression, or the generalised eigenproblem itself [default: regression]
    #[arg(long)]
    solver: Option<SolverName>,
    /// Singular directions of the data that the direct solver works in [default: 500]
    #[arg(long, value_name = "N", value_parser = positive())]
    span: Option<usize>,
    /// Penalty on the size of the map [default: 1]
    #[arg(long, value_name = "X")]
    ridge: Option<f64>,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "PLSI")]
pub struct PlsiArgs {
    /// Share of each document that a background theme of common words explains [default: 0.6]
    #[arg(long, value_name = "SHARE")]
    background: Option<f64>,
    /// Added to each word's count in each topic: above 0 smooths, below makes sparse [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    term_prior: Option<f64>,
    /// The same for each topic's count in each document [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    document_prior: Option<f64>,
    /// Tempered EM: β from 0.3 to 1 (untempered), or `auto` to choose it, and when to stop, on
    /// held-out tokens [default: 0.75]
    #[arg(long, value_name = "BETA", value_parser = parse_temperature)]
    temper: Option<Temperature>,
    /// Measure perplexity on this share of the documents first, such as 0.1, then fit on all
    #[arg(long, value_name = "SHARE")]
    held_out: Option<f64>,
    /// Fit from this many starts, and keep the best [default: 1]
    #[arg(long, value_name = "N", value_parser = positive())]
    starts: Option<usize>,
    /// Start from the topics of this model
    #[arg(long, value_name = "MODEL", conflicts_with = "starts")]
    pub warm_start: Option<PathBuf>,
    /// Stop after this many iterations [default: 1000]
    #[arg(long, value_name = "N", value_parser = positive())]
    max_iterations: Option<usize>,
    /// Take textbook EM steps, without acceleration
    #[arg(long)]
    plain_em: bool,
}

fn parse_k(text: &str) -> Result<TopicCount, &'static str> {
    let size = |size: &str| {
        size.trim().parse::<u32>().ok().filter(|&size| size > 0).map(|size| size as usize)
    };
    match text {
        "auto" => Ok(TopicCount::HeldOut),
        _ => text
            .split(',')
            .map(size)
            .collect::<Option<_>>()
            .map(TopicCount::Exactly)
            .ok_or("expected a number from 1 up"),
    }
}

fn parse_temperature(text: &str) -> Result<Temperature, &'static str> {
    match text {
        "auto" => Ok(Temperature::HeldOut),
        _ => text
            .parse()
            .map(Temperature::Fixed)
            .map_err(|_| "expected `auto`, or a number from 0.3 to 1"),
    }
}

impl MethodArgs {
    pub fn method(&self, default: MethodName) -> Result<Method, Usage> {
        use MethodName::{Lpi, Lsa, None, Pca, Plsi};
        let (name, Self { svd, lpi, plsi, .. }) = (self.method.unwrap_or(default), self);
        let flags: [(_, _, &[_]); _] = [
            ("-k", self.k.is_some(), &[Lsa, Pca, Lpi, Plsi]),
            ("--tolerance", self.tolerance.is_some(), &[Lsa, Pca, Lpi, Plsi]),
            ("--energy", svd.energy.is_some(), &[Lsa, Pca]),
            ("--sigma-power", svd.sigma_power.is_some(), &[Lsa, Pca]),
            ("--supervised", lpi.supervised, &[Lpi]),
            ("--neighbors", lpi.neighbors.is_some(), &[Lpi]),
            ("--edge-weight", lpi.edge_weight.is_some(), &[Lpi]),
            ("--graph", lpi.graph.is_some(), &[Lpi]),
            ("--solver", lpi.solver.is_some(), &[Lpi]),
            ("--span", lpi.span.is_some(), &[Lpi]),
            ("--ridge", lpi.ridge.is_some(), &[Lpi]),
            ("--background", plsi.background.is_some(), &[Plsi]),
            ("--term-prior", plsi.term_prior.is_some(), &[Plsi]),
            ("--document-prior", plsi.document_prior.is_some(), &[Plsi]),
            ("--temper", plsi.temper.is_some(), &[Plsi]),
            ("--held-out", plsi.held_out.is_some(), &[Plsi]),
            ("--starts", plsi.starts.is_some(), &[Plsi]),
            ("--warm-start", plsi.warm_start.is_some(), &[Plsi]),
            ("--max-iterations", plsi.max_iterations.is_some(), &[Plsi]),
            ("--plain-em", plsi.plain_em, &[Plsi]),
        ];
        let spelled = name.to_possible_value().expect("no name is hidden");
        let misplaced =
            flags.map(|(flag, is_given, methods)| (flag, is_given && !methods.contains(&name)));
        refuse(&misplaced, &format!("to --method {}", spelled.get_name()))?;
        Ok(match name {
            Lsa => Method::Lsa(self.svd_settings()?),
            Pca => Method::Pca(self.svd_settings()?),
            Lpi => Method::Lpi(self.lpi_settings()?),
            Plsi => Method::Plsi(self.plsi_settings()),
            None => Method::None,
        })
    }

    /// `-k`, for a method that takes one number.
    fn single_k(&self) -> Result<Option<usize>, Usage> {
        match &self.k {
            None => Ok(None),
            Some(TopicCount::Exactly(sizes)) if sizes.len() == 1 => Ok(Some(sizes[0])),
            Some(_) => Err(Usage(
                "-k takes `auto` or a list only with --method plsi; give one number".into(),
            )),
        }
    }

    fn svd_settings(&self) -> Result<SvdSettings, Usage> {
        let (default, by_energy) =
            (SvdSettings::default(), self.svd.energy.map(Dimensions::Energy));
        Ok(SvdSettings {
            dimensions: self.single_k()?.map(Dimensions::Exactly).or(by_energy).unwrap_or_default(),
            power: self.svd.sigma_power.unwrap_or(default.power),
            tolerance: self.tolerance.unwrap_or(default.tolerance),
        })
    }

    fn lpi_settings(&self) -> Result<LpiSettings, Usage> {
        let (default, args) = (LpiSettings::default(), &self.lpi);
        let is_direct = args.solver == Some(SolverName::Direct);
        refuse(&[("--span", args.span.is_some() && !is_direct)], "without --solver direct")?;
        let options = LpiOptions {
            solver: if is_direct {
                Solver::Direct { span: args.span.unwrap_or(500) }
            } else {
                Solver::Regression
            },
            ridge: args.ridge.unwrap_or(default.options.ridge),
            tolerance: self.tolerance.unwrap_or(default.options.tolerance),
            ..default.options
        };
        let weight = args.edge_weight.map_or(default.weight, |name| match name {
            WeightName::Cosine => EdgeWeight::Cosine,
            WeightName::Heat => EdgeWeight::Heat,
            WeightName::Binary => EdgeWeight::Binary,
        });
        let search = args.graph.map_or(default.search, |name| match name {
            GraphName::Exact => Search::Exact,
            GraphName::Approximate => Search::Approximate,
        });
        Ok(LpiSettings {
            dimensions: self.single_k()?,
            supervised: args.supervised,
            neighbors: args.neighbors,
            weight,
            search,
            options,
        })
    }

    pub fn suggest_k(&mut self, k: Option<usize>) {
        if self.method.is_none() && self.k.is_none() && !self.lpi.supervised {
            self.k = k.map(|k| TopicCount::Exactly(vec![k.saturating_sub(1).max(1)]));
        }
    }

    pub fn suggest_dozen(&mut self) {
        if self.method.is_none() {
            self.k.get_or_insert(TopicCount::AtMost(12));
        }
    }

    pub fn suggest_supervised(&mut self) {
        self.lpi.supervised |= self.method.is_none();
    }

    fn plsi_settings(&self) -> PlsiSettings {
        let (default, args) = (PlsiSettings::default().options, &self.plsi);
        let options = PlsiOptions {
            accelerate: !args.plain_em,
            tolerance: self.tolerance.unwrap_or(default.tolerance),
            max_iterations: args.max_iterations.unwrap_or(default.max_iterations),
            temperature: args.temper.unwrap_or(default.temperature),
            document_prior: args.document_prior.unwrap_or(default.document_prior),
            term_prior: args.term_prior.unwrap_or(default.term_prior),
            background: args.background.unwrap_or(default.background),
            starts: args.starts.unwrap_or(default.starts),
            held_out: args.held_out.unwrap_or(default.held_out),
            ..default
        };
        PlsiSettings { topics: self.k.clone().unwrap_or_default(), options }
    }
}
