use anyhow::Result;
use clap::Args;
use lsa_io::Cell;
use lsa_model::{Accents, Fitted, Model, ModelError};

use crate::args::Common;
use crate::console::Console;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};
use crate::summary::describe_frequency;

/// Numbers of a long list that a table shows at each end.
const ENDS: usize = 6;

/// Show a model's options, sizes and convergence, and check its whole file
#[derive(Args)]
#[command(after_help = "Example:\n  lsa info news.lsa --format jsonl")]
pub struct Info {
    /// Print the model's stop words instead
    #[arg(long)]
    stop_list: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
}

impl Info {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let model = self.model.load(MethodName::Lsa, common, console)?;
        self.model.ask(model.verify())?;
        if self.stop_list {
            let rows: Vec<_> = model
                .info()
                .analyzer
                .stop_words
                .iter()
                .map(|word| vec![word.as_str().into()])
                .collect();
            return self.format.print(&["stop_word"], &rows, console);
        }
        let mut fields = self.model.ask(fields(&model))?;
        for (_, cell) in fields.iter_mut().filter(|_| self.format.resolved() == Format::Table) {
            if let Cell::List(items) = cell
                && items.len() > 2 * ENDS + 1
            {
                items.splice(ENDS..items.len() - ENDS, ["…".into()]);
            }
        }
        self.format.print_fields(fields, console)
    }
}

fn fields(model: &Model) -> Result<Vec<(&'static str, Cell<'static>)>, ModelError> {
    let info = model.info();
    let (options, analyzer, shape) = (&info.options, &info.analyzer, &info.analyzer.shape);
    let mut fields = vec![
        ("method", options.method.name().into()),
        ("documents", model.documents().count()?.into()),
        ("terms", info.terms.into()),
        ("k", info.dimensions().into()),
        ("converged", info.fitted.converged().into()),
        ("empty_documents", model.empty_documents()?.into()),
        ("terms_before_pruning", info.all_terms.into()),
        ("tokens", (info.tokens.round() as u64).into()),
        ("passages", analyzer.passages.map(|_| info.documents).into()),
        ("changed_since_fit", info.changed.into()),
        ("thorough", options.thorough.into()),
        ("excerpts", model.documents().has_excerpts().into()),
        ("tokenizer", format!("{:?}", analyzer.tokenizer).to_lowercase().into()),
        ("language", analyzer.language.map_or("none", |language| language.name()).into()),
        ("stop_words", analyzer.stop_words.len().into()),
        ("stemming", analyzer.stem.into()),
        ("phrases", analyzer.phrases.len().into()),
        ("numbers", if analyzer.numbers { "keep" } else { "drop" }.into()),
        ("ngrams", shape.ngrams.lengths().collect()),
        ("character_ngrams", shape.characters.is_some().into()),
        ("token_pattern", shape.pattern.clone().map(String::from).into()),
        ("strip_accents", (shape.accents != Accents::Keep).into()),
        ("vocabulary", Some(shape.vocabulary.len()).filter(|&entries| entries > 0).into()),
        ("kept_fields", model.documents().field_names().map(String::from).collect()),
        ("min_df", describe_frequency(info.min_df).into()),
        ("max_df", options.terms.max_df.map(describe_frequency).into()),
        ("max_terms", options.terms.max_terms.into()),
        ("weighting", options.weighting().to_string().into()),
        ("seed", options.seed.into()),
    ];
    match &info.fitted {
        Fitted::None => {}
        Fitted::Lpi(fit) => fields.extend([
            ("supervised", options.method.is_supervised().into()),
            ("graph_recall", fit.recall.into()),
            ("graph_pieces", fit.report.pieces.into()),
            ("isolated_documents", fit.report.isolated.into()),
            ("documents_in_small_cliques", fit.report.set_aside.into()),
            ("eigenvalues", fit.report.eigenvalues.iter().copied().collect()),
        ]),
        Fitted::Plsi(fit) => fields.extend([
            ("members", fit.mixing.members.iter().copied().collect()),
            ("temperature", fit.mixing.beta.into()),
            ("background", fit.mixing.background.into()),
            ("perplexity", fit.perplexity.into()),
            ("held_out_perplexity", fit.held_out.map(|held_out| held_out.perplexity).into()),
            (
                "held_out_unseen_tokens",
                fit.held_out.map(|held_out| held_out.unseen_tokens.round() as u64).into(),
            ),
            (
                "k_tried",
                fit.curve.iter().flat_map(|curve| &curve.points).map(|point| point.0).collect(),
            ),
            (
                "k_perplexity",
                fit.curve.iter().flat_map(|curve| &curve.points).map(|point| point.1).collect(),
            ),
            ("iterations", fit.log_likelihood.len().into()),
            ("log_likelihood", fit.log_likelihood.iter().copied().collect()),
        ]),
        Fitted::Svd(fit) | Fitted::Words(fit) => fields.extend([
            ("sigma_power", fit.power.into()),
            ("solver_precision", if fit.double_precision { "f64" } else { "f32" }.into()),
            ("largest_residual", fit.residuals.iter().copied().fold(0.0, f64::max).into()),
            ("energy", fit.energy.iter().sum::<f64>().min(1.0).into()),
            ("singular_values", fit.singular_values.iter().copied().collect()),
        ]),
    }
    Ok(fields)
}
