//! Clusters, classes and topics.

use std::convert::Infallible;

use anyhow::Result;
use lsa_analysis::KMeansOptions;
use lsa_core::Silent;
use lsa_model::{Collection, Document, LpiSettings, Method, PlsiSettings, TextOptions, TopicCount};
use lsa_sparse::select_rows;

use super::{Sheet, count, fit};
use crate::corpora::{R8, SHORT_SETS, labelled};

pub fn check(sheet: &mut Sheet) -> Result<()> {
    let news = count(sheet.documents("20news", &[])?)?;
    let r8 = R8.map(|label| ("label", label));
    for (name, collection, floor) in [
        ("tdt2-top30", &largest_classes(sheet, "cai/tdt2-top30")?, 0.82),
        ("cai/reuters, 30 classes", &largest_classes(sheet, "cai/reuters")?, 0.43),
        ("20news", &news, 0.68),
        ("R8", &count(labelled(&sheet.data, "R8")?)?, 0.49),
        ("de-news", &count(sheet.documents("multilingual/de-news", &[])?)?, 0.5),
        ("zh-news", &count(sheet.documents("multilingual/zh-news", &[])?)?, 0.5),
    ] {
        sheet.figure(&format!("{name}: NMI of clusters"), nmi(collection)?, floor);
    }
    let mut sum = 0.0;
    for (name, _) in SHORT_SETS {
        let nmi = nmi(&count(sheet.documents(&format!("short/{name}"), &[])?)?)?;
        sheet.figure(&format!("{name}: NMI of clusters"), nmi, 0.0);
        sum += nmi;
    }
    sheet.figure("The mean of those seven", sum / SHORT_SETS.len() as f64, 0.62);

    for (name, folder, filters, floor) in [
        ("20news", "20news", &[][..], 0.85),
        ("R8", "reuters", &r8, 0.97),
        ("zh-news", "multilingual/zh-news", &[], 0.85),
    ] {
        let split = |split| sheet.documents(folder, &[filters, &[("split", split)]].concat());
        let accuracy = supervised_accuracy(split("train")?, split("test")?)?;
        sheet.figure(&format!("{name}: accuracy of supervised LPI"), accuracy, floor);
    }
    for (name, floor) in [("de-news", 0.78), ("ko-news", 0.8)] {
        let documents = sheet.documents(&format!("multilingual/{name}"), &[])?;
        let fold = |fold: usize| {
            let part = |is_test| {
                documents.iter().enumerate().filter(move |entry| (entry.0 % 5 == fold) == is_test)
            };
            let [training, test] =
                [false, true].map(|is_test| part(is_test).map(|entry| entry.1.clone()).collect());
            supervised_accuracy(training, test)
        };
        let accuracy = (0..5).map(fold).sum::<Result<f64>>()? / 5.0;
        sheet.figure(&format!("{name}: accuracy of supervised LPI in 5 folds"), accuracy, floor);
    }

    let model = fit(
        &news,
        Method::Plsi(PlsiSettings { topics: TopicCount::Exactly(vec![32]), ..Default::default() }),
    )?;
    let npmi = lsa_analysis::topics(&model, &Default::default())?
        .iter()
        .filter_map(|topic| topic.coherence)
        .map(|both| both.npmi)
        .sum::<f64>();
    sheet.figure("20news: NPMI of 32 PLSI topics", npmi / 32.0, 0.36);
    Ok(())
}

/// Of the clusters that `lsa cluster` finds, given the number of classes.
fn nmi(collection: &Collection) -> Result<f64> {
    let groups = Some(collection.classes().names.len());
    let model = fit(collection, Method::Lpi(LpiSettings { groups, ..Default::default() }))?;
    let options = KMeansOptions { clusters: groups, ..Default::default() };
    Ok(lsa_analysis::score_clusters(&model, &lsa_analysis::cluster(&model, &options)?)?.nmi)
}

fn supervised_accuracy(training: Vec<Document>, test: Vec<Document>) -> Result<f64> {
    let method = Method::Lpi(LpiSettings { supervised: true, ..Default::default() });
    let options = TextOptions { chinese_pairs: true, ..TextOptions::default() };
    let model = fit(&Collection::from_documents(training, &options)?, method)?;
    let test = model.read(test.into_iter().map(Ok::<_, Infallible>), &Silent)?;
    Ok(lsa_analysis::score_classes(&model, &test)?.accuracy)
}

/// The documents of a count matrix's 30 largest classes.
fn largest_classes(sheet: &Sheet, name: &str) -> Result<Collection> {
    let counts = lsa_io::read_matrix_market(&sheet.data.join(name).join("counts.mtx.gz"))?;
    let (labels, _) = lsa_io::read_lines(&sheet.data.join(name).join("labels.txt"), None)?;
    let mut sorted = labels.clone();
    sorted.sort();
    let mut classes: Vec<_> = sorted.chunk_by(String::eq).collect();
    classes.sort_by_key(|class| std::cmp::Reverse(class.len()));
    let rows: Vec<usize> = (0..labels.len())
        .filter(|&row| classes.iter().take(30).any(|class| class[0] == labels[row]))
        .collect();
    let labels: Vec<_> = rows.iter().map(|&row| labels[row].clone()).collect();
    Ok(Collection::of_counts(select_rows(counts.view(), &rows).view(), None, None, Some(&labels))?)
}
