//! Themes as `lsa topics` finds them: steady, distinct, of the right size, and sure where they are right.

use anyhow::Result;
use lsa_analysis::Annotation;
use lsa_core::ThemeId;
use lsa_eval::Contingency;
use lsa_model::Classes;
use lsa_rs::request::{FitRequest, Purpose};
use lsa_rs::{Document, Model};

use super::Sheet;
use crate::corpora::{LABELLED_SETS, labelled};

pub fn check(sheet: &mut Sheet) -> Result<()> {
    let mut kept = Vec::new();
    for (name, lda) in LABELLED_SETS {
        let documents = labelled(&sheet.data, name)?;
        let classes =
            Classes::of(documents.iter().map(|document| document.label.as_deref().unwrap_or("")));
        let mut request = for_themes();
        request.method.k = Some(classes.names.len().into());
        let found = annotate(&Model::fit(documents.clone(), &request)?, &documents)?;
        let rows: Vec<_> =
            classes.of_row.iter().map(|class| class.unwrap_or(0)).zip(found).collect();
        let table: Contingency =
            rows.iter().map(|(class, found)| (*class, number(found))).collect();
        sheet.figure(&format!("{name}: NMI of themes"), table.nmi(), lda);
        let [weakest, strongest] = agreement_of_tenths(rows);
        sheet.figure(
            &format!("  the strongest tenth is right (the weakest: {weakest:.2})"),
            strongest,
            f64::midpoint(weakest, 1.0),
        );
        kept.push(steadiness(sheet, &documents)?);
    }
    for (name, documents) in
        [("sotu", sheet.documents("sotu", &[])?), ("reviews", sheet.reviews()?)]
    {
        println!("{name}");
        kept.push(steadiness(sheet, &documents)?);
    }
    sheet.figure(
        "The mean of those that keep their theme",
        kept.iter().sum::<f64>() / kept.len() as f64,
        0.75,
    );
    uneven_subjects(sheet)
}

fn for_themes() -> FitRequest {
    FitRequest::default().for_purpose(Purpose::Topics)
}

fn annotate(model: &Model, documents: &[Document]) -> Result<Vec<Option<Annotation>>> {
    let texts: Vec<_> = documents.iter().map(|document| &*document.text).collect();
    Ok(lsa_analysis::annotate(
        model.parts()?,
        &lsa_analysis::topic_themes(model.parts()?)?,
        &texts,
    )?)
}

/// Rows without a theme are one more group.
fn number(found: &Option<Annotation>) -> usize {
    found.as_ref().map_or(0, |found| found.theme.number())
}

/// How often the weakest and the strongest tenth of the rows with a theme have its commonest class.
fn agreement_of_tenths(rows: Vec<(usize, Option<Annotation>)>) -> [f64; 2] {
    let mut rows: Vec<_> =
        rows.into_iter().filter_map(|(class, found)| Some((class, found?))).collect();
    rows.sort_by(|a, b| a.1.strength.total_cmp(&b.1.strength));
    let mut tallies = std::collections::BTreeMap::<(ThemeId, usize), usize>::new();
    rows.iter().for_each(|(class, found)| *tallies.entry((found.theme, *class)).or_default() += 1);
    let is_right = |(class, found): &&(usize, Annotation)| {
        let of_theme = tallies.range((found.theme, 0)..=(found.theme, usize::MAX));
        of_theme.max_by_key(|tally| tally.1).is_some_and(|((_, commonest), _)| commonest == class)
    };
    let tenth = rows.len() / 10;
    [&rows[..tenth], &rows[rows.len() - tenth..]]
        .map(|rows| rows.iter().filter(is_right).count() as f64 / tenth as f64)
}

/// Checks the default themes for clones, and gives the share of documents that keep their theme
/// when a tenth of them is left out of the fit.
fn steadiness(sheet: &mut Sheet, documents: &[Document]) -> Result<f64> {
    let model = Model::fit(documents.to_vec(), &for_themes())?;
    let mut mixes = model.parts()?.space()?.documents()?.to_owned();
    for mut column in mixes.col_iter_mut() {
        let mean = column.sum() / column.nrows() as f32;
        column.as_mut().iter_mut().for_each(|share| *share -= mean);
        let length = column.norm_l2();
        column.iter_mut().for_each(|share| *share /= length);
    }
    let correlations = mixes.transpose() * &mixes;
    let pairs = (0..mixes.ncols()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let highest = pairs.map(|pair| correlations[pair]).fold(-1.0, f32::max);
    sheet.figure("  1 less the highest correlation of two themes", 1.0 - f64::from(highest), 0.1);

    let mut most = documents.to_vec();
    let mut random = fastrand::Rng::with_seed(0);
    most.retain(|_| random.f64() < 0.9);
    let again = annotate(&Model::fit(most, &for_themes())?, documents)?;
    let first = annotate(&model, documents)?;
    let table: Contingency = first.iter().map(number).zip(again.iter().map(number)).collect();
    sheet.figure("  keep their theme on nine tenths", table.matched_accuracy(), 0.0);
    Ok(table.matched_accuracy())
}

/// Four subjects of 20news, mixed 60:25:10:5.
fn uneven_subjects(sheet: &mut Sheet) -> Result<()> {
    let subjects =
        [("rec.sport.hockey", 0.6), ("sci.space", 0.25), ("rec.autos", 0.1), ("sci.med", 0.05)];
    let mut documents = Vec::new();
    for (label, share) in subjects {
        documents.extend(
            sheet
                .documents("20news", &[("label", label)])?
                .into_iter()
                .take((1600.0 * share) as usize),
        );
    }
    let codebook = std::fs::read_to_string(crate::workspace().join("xtask/codebooks/20news.csv"))?;
    let is_wanted = |line: &&str| {
        line.starts_with("name,") || subjects.iter().any(|subject| line.starts_with(subject.0))
    };
    let path = crate::scratch("quality")?.join("subjects.csv");
    std::fs::write(&path, codebook.lines().filter(is_wanted).collect::<Vec<_>>().join("\n"))?;
    let mut request = for_themes();
    request.method.codebook = Some(path);
    let topics = Model::fit(documents, &request)?.topics(&Default::default())?;
    for (label, share) in subjects {
        let found =
            topics.iter().find(|topic| topic.name == label).map_or(0.0, |topic| topic.share);
        sheet.figure(
            &format!("{label}: 1 less the error of its share, {found:.3}"),
            1.0 - (found - share).abs(),
            0.95,
        );
    }
    Ok(())
}
