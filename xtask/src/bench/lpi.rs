//! LPI: from the weighted matrix to the map, graph included.

use anyhow::Result;

use super::case::Case;
use super::table::Table;
use crate::process::best;

/// The peer's exact graph takes minutes beyond this many documents.
const PEER_ROWS: f64 = 50_000.0;

pub fn fit(case: &Case, k: usize) -> Result<()> {
    let Case { tools, weights, .. } = case;
    let k = k.to_string();
    let mut table =
        Table::new(&format!("LPI, {}, k = {k}, 15 neighbours", case.name), "Recall of the graph");
    let run = best(&mut tools.worker(args!["lpi", weights, k, "15"])?)?;
    table.row("lsa-neighbors + lsa-lpi", &run, &format!("{:.2}", run.number("recall")));
    if run.number("rows") > PEER_ROWS {
        let half = best(&mut tools.worker(args!["lpi", weights, k, "15", "2"])?)?;
        table.row(
            "The same, on every second document",
            &half,
            &format!("{:.2}", half.number("recall")),
        );
    } else if tools.with_peers {
        table.row(
            "sparse_dot_topn + ARPACK + Ridge",
            &best(&mut tools.peer("lpi", args!["lpi", weights, k, "15"])?)?,
            "1.00",
        );
    }
    Ok(())
}
