//! Choosing a method and tuning it.

use std::path::PathBuf;

use lsa_lpi::{LpiOptions, Solver};
use lsa_model::{Code, Dimensions, LpiSettings, PlsiSettings, SvdSettings, TopicCount};
use lsa_plsi::{PlsiOptions, Temperature};

use super::checks::{at_least_one, exclusive, refuse};
use super::choice::choice;
use super::codebook;
use crate::error::{Error, Result};

choice! {
    /// How to reduce the weighted counts.
    Method {
        /// Truncated SVD
        Lsa = "lsa",
        /// Truncated SVD of the centred matrix
        Pca = "pca",
        /// A map that keeps neighbours, or documents with one label, close
        Lpi = "lpi",
        /// Topics as distributions of words
        Plsi = "plsi",
        /// No reduction: compare the weighted terms
        None = "none",
    }
}

choice! {
    /// The weight of an edge in LPI's graph.
    EdgeWeight for lsa_neighbors::EdgeWeight {
        Cosine = "cosine",
        Heat = "heat",
        Binary = "binary",
    }
}

choice! {
    /// How LPI finds neighbours.
    GraphSearch for lsa_neighbors::Search {
        Exact = "exact",
        Approximate = "approximate",
    }
}

choice! {
    /// How LPI finds its map.
    LpiSolver {
        Regression = "regression",
        Direct = "direct",
    }
}

/// Which method to fit, and its settings.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Method"))]
pub struct MethodRequest {
    /// How to reduce the matrix [default: lsa]
    #[cfg_attr(feature = "clap", arg(long))]
    pub method: Option<Method>,
    /// Number of dimensions [default: by the number of documents]. For plsi also `auto`, to choose
    /// on held-out documents, or a list such as 32,64 for an ensemble
    #[cfg_attr(feature = "clap", arg(short, value_name = "N", value_parser = parse_k))]
    pub k: Option<TopicCount>,
    /// Relative error allowed in each singular value [default: 1e-4] or lpi's eigenvalues [1e-3]; for plsi, the relative gain
    /// in perplexity at which to stop [default: 5e-5]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub tolerance: Option<f64>,
    /// Also fit a PLSI ensemble and a neighbour graph, for the best search
    #[cfg_attr(feature = "clap", arg(long))]
    pub thorough: bool,
    /// Themes from a table of `name` and `words`, with commas between the words. A -k above the number
    /// of names adds free themes. With --supervised, labels from it and from those that documents have
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub codebook: Option<PathBuf>,
    /// The settings of LSA and PCA
    #[cfg_attr(feature = "clap", command(flatten))]
    pub svd: SvdRequest,
    /// The settings of LPI
    #[cfg_attr(feature = "clap", command(flatten))]
    pub lpi: LpiRequest,
    /// The settings of PLSI
    #[cfg_attr(feature = "clap", command(flatten))]
    pub plsi: PlsiRequest,
}

/// The settings of LSA and PCA.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "LSA and PCA"))]
pub struct SvdRequest {
    /// Instead of -k: the fewest dimensions that hold this share of the energy, such as 0.5
    #[cfg_attr(feature = "clap", arg(long, value_name = "SHARE"))]
    pub energy: Option<f64>,
    /// Power of the singular values in the vectors: 1 gives U·Σ, 0 gives U [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "P", allow_negative_numbers = true))]
    pub sigma_power: Option<f64>,
}

/// The settings of LPI.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "LPI"))]
pub struct LpiRequest {
    /// Build the graph from the labels; documents without one guide it through their neighbours
    #[cfg_attr(feature = "clap", arg(long))]
    pub supervised: bool,
    /// How many clusters the vectors are for, if that is known
    #[cfg_attr(feature = "clap", arg(skip))]
    pub groups: Option<usize>,
    /// Neighbours of each document [default: 25]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub neighbors: Option<usize>,
    /// Weight of an edge [default: cosine]
    #[cfg_attr(feature = "clap", arg(long, value_name = "WEIGHT"))]
    pub edge_weight: Option<EdgeWeight>,
    /// How neighbours are found [default: exact up to 50,000 documents]
    #[cfg_attr(feature = "clap", arg(long))]
    pub graph: Option<GraphSearch>,
    /// Spectral regression, or the generalised eigenproblem itself [default: regression]
    #[cfg_attr(feature = "clap", arg(long))]
    pub solver: Option<LpiSolver>,
    /// Singular directions of the data that the direct solver works in [default: 500]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub span: Option<usize>,
    /// Penalty on the size of the map [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub ridge: Option<f64>,
}

/// The settings of PLSI.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "PLSI"))]
pub struct PlsiRequest {
    /// Share of each document that a background theme of common words explains [default: 0.6]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SHARE"))]
    pub background: Option<f64>,
    /// Added to each word's count in each topic: above 0 smooths, below makes sparse [default: 0]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X", allow_negative_numbers = true))]
    pub term_prior: Option<f64>,
    /// The same for each topic's count in each document [default: 0]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X", allow_negative_numbers = true))]
    pub document_prior: Option<f64>,
    /// Tempered EM: β from 0.3 to 1 (untempered), or `auto` to choose it, and when to stop, on
    /// held-out tokens [default: 0.75]
    #[cfg_attr(feature = "clap", arg(long, value_name = "BETA", value_parser = parse_temper))]
    pub temper: Option<Temperature>,
    /// Measure perplexity on this share of the documents first, such as 0.1, then fit on all
    #[cfg_attr(feature = "clap", arg(long, value_name = "SHARE"))]
    pub held_out: Option<f64>,
    /// Fit from this many starts, and keep the best [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub starts: Option<usize>,
    /// Start from the topics of this model
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODEL"))]
    pub warm_start: Option<PathBuf>,
    /// Stop after this many iterations [default: 1000]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_iterations: Option<usize>,
    /// Take textbook EM steps, without acceleration
    #[cfg_attr(feature = "clap", arg(long))]
    pub plain_em: bool,
}

/// Parses a number, a list such as `32,64`, or `auto`.
pub fn parse_k(text: &str) -> Result<TopicCount, &'static str> {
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

/// Parses a number or `auto`.
pub fn parse_temper(text: &str) -> Result<Temperature, &'static str> {
    match text {
        "auto" => Ok(Temperature::HeldOut),
        _ => text
            .parse()
            .map(Temperature::Fixed)
            .map_err(|_| "expected `auto`, or a number from 0.3 to 1"),
    }
}

impl MethodRequest {
    /// The method with its settings, once they are checked.
    pub(crate) fn resolve(&self) -> Result<lsa_model::Method> {
        let by_default = match (&self.codebook, self.lpi.supervised) {
            (None, _) => Method::Lsa,
            (Some(_), false) => Method::Plsi,
            (Some(_), true) => Method::Lpi,
        };
        let method = self.method.unwrap_or(by_default);
        self.validate(method)?;
        Ok(match method {
            Method::Lsa => lsa_model::Method::Lsa(self.svd_settings()?),
            Method::Pca => lsa_model::Method::Pca(self.svd_settings()?),
            Method::Lpi => lsa_model::Method::Lpi(self.lpi_settings()?),
            Method::Plsi => lsa_model::Method::Plsi(self.plsi_settings()?),
            Method::None => lsa_model::Method::None,
        })
    }

    fn validate(&self, method: Method) -> Result<()> {
        use Method::{Lpi, Lsa, Pca, Plsi};
        let Self { svd, lpi, plsi, .. } = self;
        let flags: [(_, _, &[_]); _] = [
            ("-k", self.k.is_some(), &[Lsa, Pca, Lpi, Plsi]),
            ("--tolerance", self.tolerance.is_some(), &[Lsa, Pca, Lpi, Plsi]),
            ("--energy", svd.energy.is_some(), &[Lsa, Pca]),
            ("--sigma-power", svd.sigma_power.is_some(), &[Lsa, Pca]),
            ("--supervised", lpi.supervised, &[Lpi]),
            ("--codebook", self.codebook.is_some(), &[Lpi, Plsi]),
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
        let misplaced =
            flags.map(|(flag, is_given, methods)| (flag, is_given && !methods.contains(&method)));
        refuse(&misplaced, &format!("to --method {method}"))?;
        exclusive(("-k", self.k.is_some()), &[("--energy", svd.energy.is_some())])?;
        let starts = ("--starts", plsi.starts.is_some());
        exclusive(("--warm-start", plsi.warm_start.is_some()), &[starts])?;
        if let Some(TopicCount::Exactly(sizes)) = &self.k {
            let extremes = [sizes.iter().min(), sizes.iter().max()];
            at_least_one(&extremes.map(|size| ("-k", Some(size.copied().unwrap_or(0)))))?;
        }
        at_least_one(&[
            ("--neighbors", lpi.neighbors),
            ("--span", lpi.span),
            ("--starts", plsi.starts),
            ("--max-iterations", plsi.max_iterations),
        ])
    }

    /// `-k`, for a method that takes one number.
    fn single_k(&self) -> Result<Option<usize>> {
        match &self.k {
            None => Ok(None),
            Some(TopicCount::Exactly(sizes)) if sizes.len() == 1 => Ok(Some(sizes[0])),
            Some(_) => Err(Error::usage(
                "-k takes `auto` or a list only with --method plsi; give one number",
            )),
        }
    }

    fn svd_settings(&self) -> Result<SvdSettings> {
        let default = SvdSettings::default();
        let by_energy = self.svd.energy.map(Dimensions::Energy);
        Ok(SvdSettings {
            dimensions: self.single_k()?.map(Dimensions::Exactly).or(by_energy).unwrap_or_default(),
            power: self.svd.sigma_power.unwrap_or(default.power),
            tolerance: self.tolerance.unwrap_or(default.tolerance),
        })
    }

    fn lpi_settings(&self) -> Result<LpiSettings> {
        let default = LpiSettings::default();
        let args = &self.lpi;
        let is_direct = args.solver == Some(LpiSolver::Direct);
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
        Ok(LpiSettings {
            dimensions: self.single_k()?,
            supervised: args.supervised || self.codebook.is_some(),
            codebook: self.read_codebook()?,
            groups: args.groups,
            neighbors: args.neighbors,
            weight: args.edge_weight.map_or(default.weight, Into::into),
            search: args.graph.map_or(default.search, Into::into),
            options,
        })
    }

    fn plsi_settings(&self) -> Result<PlsiSettings> {
        let default = PlsiSettings::default().options;
        let args = &self.plsi;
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
        Ok(PlsiSettings {
            topics: self.k.clone().unwrap_or_default(),
            options,
            codebook: self.read_codebook()?,
        })
    }

    fn read_codebook(&self) -> Result<Vec<Code>> {
        self.codebook.as_deref().map_or(Ok(Vec::new()), codebook::read)
    }
}
