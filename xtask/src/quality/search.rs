//! Retrieval.

use anyhow::Result;
use lsa_core::Silent;
use lsa_model::{FitOptions, Model, SearchOptions};

use super::{Sheet, count};
use crate::corpora::{JUDGED_SETS, judged_queries};

pub fn check(sheet: &mut Sheet) -> Result<()> {
    for (thorough, kind, floor) in [(false, "search", 1.14), (true, "thorough search", 1.17)] {
        let mut mean = 0.0;
        for (name, baseline) in JUDGED_SETS {
            let collection = count(sheet.documents(&format!("ir/{name}"), &[])?)?;
            let queries = judged_queries(&sheet.data, name)?;
            let model =
                Model::fit(collection, &FitOptions { thorough, ..Default::default() }, &Silent)?;
            let map = lsa_analysis::score_retrieval(
                &model,
                &queries,
                &SearchOptions::top(model.info().documents),
            )?
            .map;
            sheet.figure(
                &format!("{name}: MAP of {kind} ({map:.3}) over bm25s's"),
                map / baseline,
                0.97,
            );
            mean += map / baseline / JUDGED_SETS.len() as f64;
        }
        sheet.figure(&format!("The mean of those, for {kind}"), mean, floor);
    }
    Ok(())
}
