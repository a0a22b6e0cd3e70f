//! Labels from a few coded rows, or from the model-written codebooks in `xtask/codebooks`.

use std::collections::BTreeMap;

use anyhow::Result;
use lsa_rs::request::{FitRequest, Purpose};
use lsa_rs::{Document, Model};

use super::Sheet;

/// The labels of r8's codebook.
const R8: [&str; 8] =
    ["acq", "crude", "earn", "interest", "money-fx", "money-supply", "ship", "trade"];
const CODED_IN_A_CLASS: usize = 20;

pub fn check(sheet: &mut Sheet) -> Result<()> {
    let r8 = R8.map(|label| ("label", label));
    for (name, folder, filters, floors) in [
        ("airline", "short/airline", &[][..], [0.46, 0.52]),
        ("searchsnippets", "short/searchsnippets", &[], [0.83, 0.83]),
        ("20news", "20news", &[], [0.8, 0.77]),
        ("r8", "reuters", &r8, [0.89, 0.84]),
    ] {
        let mut documents = sheet.documents(folder, filters)?;
        fastrand::Rng::with_seed(0).shuffle(&mut documents);
        let mut seen = BTreeMap::new();
        let (coded, blank): (Vec<_>, Vec<_>) = documents.iter().cloned().partition(|document| {
            let count = seen.entry(document.label.clone()).or_insert(0);
            *count += 1;
            *count <= CODED_IN_A_CLASS
        });
        let mut request = FitRequest::default().for_purpose(Purpose::Labels);
        let deleted = score(&Model::fit(coded.clone(), &request)?, &blank)?;
        let partly =
            score(&Model::fit([coded, without_labels(&blank)].concat(), &request)?, &blank)?;
        let title =
            format!("{name}: 20 labels a class (blank rows deleted: {:.3})", deleted.accuracy);
        sheet.figure(&title, partly.accuracy, f64::max(floors[0], deleted.accuracy - 0.01));
        sheet.figure("  1 less the worst gap of its confidence", 1.0 - partly.worst_gap, 0.85);

        request.method.codebook =
            Some(crate::workspace().join(format!("xtask/codebooks/{name}.csv")));
        let alone = score(&Model::fit(without_labels(&documents), &request)?, &documents)?;
        sheet.figure(&format!("{name}: a codebook alone"), alone.accuracy, floors[1]);
        sheet.figure("  1 less the worst gap of its confidence", 1.0 - alone.worst_gap, 0.8);

        let mut for_themes = FitRequest::default();
        for_themes.method.codebook = request.method.codebook;
        let themes = score(&Model::fit(without_labels(&documents), &for_themes)?, &documents)?;
        sheet.figure("  the same, as themes", themes.accuracy, floors[1] - 0.01);
    }
    Ok(())
}

fn without_labels(documents: &[Document]) -> Vec<Document> {
    documents.iter().map(|document| Document { label: None, ..document.clone() }).collect()
}

struct Score {
    accuracy: f64,
    /// Between the mean confidence and the share that is right, in the bands of confidence 0.2
    /// wide that hold a twentieth of the documents.
    worst_gap: f64,
}

fn score(model: &Model, truth: &[Document]) -> Result<Score> {
    let found = model.classify(without_labels(truth), &Default::default())?;
    let mut bands = [[0.0; 3]; 5];
    for (found, document) in found.iter().zip(truth) {
        let [count, confidence, right] = &mut bands[((found.confidence * 5.0) as usize).min(4)];
        *count += 1.0;
        *confidence += f64::from(found.confidence);
        *right += f64::from(found.label == document.label);
    }
    let total = truth.len() as f64;
    let gaps = bands
        .iter()
        .filter(|band| band[0] >= total / 20.0)
        .map(|[count, confidence, right]| (confidence - right).abs() / count);
    Ok(Score {
        accuracy: bands.iter().map(|band| band[2]).sum::<f64>() / total,
        worst_gap: gaps.fold(0.0, f64::max),
    })
}
