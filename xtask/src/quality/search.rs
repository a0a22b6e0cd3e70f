//! Retrieval.

use anyhow::Result;
use lsa_analysis::TestQuery;
use lsa_core::Silent;
use lsa_model::{FitOptions, Model, SearchOptions};

use super::{Sheet, count, read};

/// The MAP of bm25s, with English stop words and Snowball stems, over all documents.
const BM25S: [(&str, f64); 7] = [
    ("med", 0.539),
    ("cisi", 0.236),
    ("cran", 0.310),
    ("cacm", 0.370),
    ("npl", 0.286),
    ("scifact", 0.643),
    ("nfcorpus", 0.161),
];

pub fn check(sheet: &mut Sheet) -> Result<()> {
    for (thorough, kind, floor) in [(false, "search", 1.08), (true, "thorough search", 1.11)] {
        let mut mean = 0.0;
        for (name, baseline) in BM25S {
            let folder = sheet.data.join("ir").join(name);
            let collection = count(sheet.documents(&format!("ir/{name}"), &[])?)?;
            let qrels = ["qrels.txt", "qrels.txt.gz"].map(|file| folder.join(file));
            let qrels = lsa_io::read_qrels(&qrels[usize::from(!qrels[0].exists())])?;
            let queries = TestQuery::join(read(&folder.join("queries.jsonl"), &[])?, qrels);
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
            mean += map / baseline / BM25S.len() as f64;
        }
        sheet.figure(&format!("The mean of those, for {kind}"), mean, floor);
    }
    Ok(())
}
