//! `--by`: themes by group, for `topics` and `cluster`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use lsa_io::Cell;
use lsa_model::{DateOrder, GroupOptions, GroupShare, Model, Period, Sign, Themes};

use crate::console::Console;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};

#[derive(Clone, Copy, ValueEnum)]
enum PeriodName {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderName {
    Dmy,
    Mdy,
}

#[derive(Args)]
#[command(next_help_heading = "By group")]
pub struct ByGroup {
    /// Count each theme's documents by the values of this field: label, or one that `fit` kept
    #[arg(long, value_name = "FIELD")]
    pub by: Option<String>,
    /// The period that dates are binned by [default: the shortest that gives up to 16 groups]
    #[arg(long, value_name = "PERIOD", requires = "by")]
    bin: Option<PeriodName>,
    /// Whether the day or the month comes first in dates such as 01/02/2026 [default: as they show]
    #[arg(long, value_name = "ORDER", requires = "by")]
    date_order: Option<OrderName>,
}

impl ByGroup {
    /// Has a fit in memory keep the field.
    pub fn prepare(&self, source: &mut ModelSource) {
        self.by
            .iter()
            .filter(|field| !field.eq_ignore_ascii_case("label"))
            .for_each(|field| source.suggest_field(field));
    }

    /// `noun` is what a theme is called.
    pub fn print(
        &self,
        (source, model): (&ModelSource, &Model),
        (noun, themes): (&str, &Themes),
        format: &FormatArg,
        console: &Console,
    ) -> Result<()> {
        use Period::{Day, Month, Quarter, Week, Year};
        let options = GroupOptions {
            field: self.by.clone().unwrap_or_default(),
            period: self.bin.map(|name| [Day, Week, Month, Quarter, Year][name as usize]),
            order: self
                .date_order
                .map(|name| [DateOrder::DayFirst, DateOrder::MonthFirst][name as usize]),
        };
        let shares = source.ask(model.themes_by(themes, &options))?;
        if format.resolved() == Format::Table {
            let columns =
                [noun, "name", &options.field, "count", "share", "95% interval", "lift", ""];
            let rows = (0..shares.len()).map(|at| {
                for_people(&shares[at], themes, at == 0 || shares[at - 1].theme != shares[at].theme)
            });
            return format.print(&columns, &rows.collect::<Vec<_>>(), console);
        }
        let row = |share: &GroupShare| {
            let mut cells = vec![
                (themes.source(share.theme).0 + 1).into(),
                themes.names[share.theme].as_str().into(),
                share.group.clone().into(),
                share.count.into(),
                share.total.into(),
            ];
            cells.extend([share.share, share.interval[0], share.interval[1]].map(Cell::from));
            cells.extend((0..3).map(|at| Cell::from(share.lift().map(|lift| lift[at]))));
            cells.extend(pole(themes, share).map(Cell::from));
            cells
        };
        let mut columns = vec![
            noun,
            "name",
            "group",
            "count",
            "total",
            "share",
            "low",
            "high",
            "lift",
            "lift_low",
            "lift_high",
        ];
        columns.extend(shares.first().and_then(|share| pole(themes, share)).map(|_| "pole"));
        format.print(&columns, &shares.iter().map(row).collect::<Vec<_>>(), console)
    }
}

/// For a dimension with two ends, the one that the theme is.
fn pole(themes: &Themes, share: &GroupShare) -> Option<&'static str> {
    themes
        .source(share.theme)
        .1
        .map(|sign| if sign == Sign::Positive { "positive" } else { "negative" })
}

fn for_people<'a>(share: &GroupShare, themes: &'a Themes, is_first: bool) -> Vec<Cell<'a>> {
    let [low, high] = share.interval;
    let verdict = match share.lift() {
        Some([_, low, _]) if low > 1.0 => "more",
        Some([_, _, high]) if high < 1.0 => "less",
        _ => "",
    };
    let number: Cell = match themes.source(share.theme) {
        (source, None) => (source + 1).into(),
        (source, Some(Sign::Positive)) => format!("{} +", source + 1).into(),
        (source, Some(Sign::Negative)) => format!("{} -", source + 1).into(),
    };
    vec![
        is_first.then_some(number).into(),
        is_first.then_some(themes.names[share.theme].as_str()).into(),
        share.group.clone().unwrap_or("(empty)".into()).into(),
        share.count.into(),
        format!("{:5.1}%", 100.0 * share.share).into(),
        format!("{:.1} to {:.1}", 100.0 * low, 100.0 * high).into(),
        share.lift().map(|lift| format!("{:.2}", lift[0])).into(),
        verdict.into(),
    ]
}
