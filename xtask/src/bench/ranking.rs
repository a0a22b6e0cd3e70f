//! How good the blend is on a collection that had no say in its weights.

use std::path::Path;

use anyhow::Result;
use lsa_core::Silent;
use lsa_model::{Blend, Collection, FitOptions, Mode, Model, Scope, Snapshot, TextOptions};

use crate::corpora::{JUDGED_SETS, judged_queries, read};

pub fn leaving_each_out(data: &Path) -> Result<()> {
    let blends = candidates();
    let default = blends.iter().position(|blend| *blend == Blend::default());
    let default = default.expect("the default is among the candidates");
    let names = JUDGED_SETS.map(|set| set.0);
    println!("\n| MAP | {} | Mean ratio |\n|{}", names.join(" | "), "---|".repeat(names.len() + 2));
    print_row("bm25s", &JUDGED_SETS.map(|set| set.1));
    for (thorough, kind) in [(false, "Default"), (true, "`--thorough`")] {
        let maps = names.iter().map(|name| maps(data, name, thorough, &blends));
        let maps = maps.collect::<Result<Vec<_>>>()?;
        let best_without = |left_out: Option<usize>| {
            let others = || (0..names.len()).filter(|&set| Some(set) != left_out);
            let merit =
                |at: usize| others().map(|set| maps[set][at] / JUDGED_SETS[set].1).sum::<f64>();
            (0..blends.len()).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(default)
        };
        let left_out: Vec<_> =
            (0..names.len()).map(|set| maps[set][best_without(Some(set))]).collect();
        print_row(kind, &maps.iter().map(|maps| maps[default]).collect::<Vec<_>>());
        print_row(&format!("{kind}, each left out"), &left_out);
        eprintln!("The best on all collections: {:?}", blends[best_without(None)]);
    }
    Ok(())
}

fn candidates() -> Vec<Blend> {
    let mut all = Vec::new();
    for meaning in [0.1, 0.2, 0.3, 0.4] {
        for feedback in [0.5, 1.0, 2.0, 3.0] {
            for (lent_terms, sharpness) in [(20, 4), (20, 8), (40, 4), (40, 8)] {
                all.push(Blend { meaning, feedback, lent_terms, sharpness });
            }
        }
    }
    all
}

/// The MAP of each blend on one collection.
fn maps(data: &Path, name: &str, thorough: bool, blends: &[Blend]) -> Result<Vec<f64>> {
    let documents = read(&data.join("ir").join(name).join("docs.jsonl.gz"), &[])?;
    let collection = Collection::from_documents(documents, &TextOptions::default())?;
    let model = Model::fit(collection, &FitOptions { thorough, ..Default::default() }, &Silent)?;
    let queries = judged_queries(data, name)?;
    let snapshot = Snapshot::from(&model);
    let texts: Vec<_> = queries.iter().map(|query| &query.text).collect();
    let asked = snapshot.ask(&texts, Mode::Blend)?;
    let map = |blend| {
        let answers =
            snapshot.search_with(&asked, Mode::Blend, Scope::top(snapshot.rows()), blend)?;
        Ok(lsa_analysis::score_answers(&model, &queries, &answers)?.map)
    };
    blends.iter().map(map).collect()
}

fn print_row(name: &str, maps: &[f64]) {
    let ratios = maps.iter().zip(JUDGED_SETS).map(|(map, set)| map / set.1);
    let cells: Vec<_> = maps.iter().map(|map| format!("{map:.3}").replacen("0.", ".", 1)).collect();
    println!("| {name} | {} | {:.3} |", cells.join(" | "), ratios.sum::<f64>() / maps.len() as f64);
}
