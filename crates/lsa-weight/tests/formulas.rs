//! Each weighting against its formula, written out.

use lsa_core::Csr;
use lsa_testkit::assert_close;
use lsa_testkit::generate::from_rows;
use lsa_testkit::reference::dense;
use lsa_weight::{Scheme, Statistics, WeightError, Weighting};

const COUNTS: [[f64; 4]; 5] =
    [[3., 0., 1., 0.], [2., 0., 0., 0.], [300., 2., 0., 0.], [0., 0., 0., 0.], [1., 7., 0., 0.]];
const N: f64 = 5.0;

/// One non-zero count, and what a formula may know about it.
struct Entry {
    c: f64,
    df: f64,
    row: Vec<f64>,
    column: Vec<f64>,
}

fn check(name: &str, unit_rows: bool, formula: impl Fn(Entry) -> f64) {
    let counts: Csr<f64> = from_rows(&COUNTS);
    let weigher = name.parse::<Weighting>().unwrap().documents.fit(counts.view()).unwrap();
    let got = dense(&weigher.transform::<_, f64>(counts.view()).unwrap());
    for (got, row) in got.row_iter().zip(COUNTS) {
        let weight = |at: usize| {
            let column: Vec<f64> = COUNTS.iter().map(|row| row[at]).filter(|&c| c > 0.0).collect();
            let present = row.into_iter().filter(|&c| c > 0.0).collect();
            if row[at] == 0.0 {
                0.0
            } else {
                formula(Entry { c: row[at], df: column.len() as f64, row: present, column })
            }
        };
        let expected = [0, 1, 2, 3].map(weight);
        let length = expected.iter().map(|w| w * w).sum::<f64>().sqrt();
        let expected = expected.map(|w| if unit_rows && length > 0.0 { w / length } else { w });
        assert_close(&got.iter().copied().collect::<Vec<_>>(), &expected, 1e-12);
    }
    assert_eq!(
        name.parse::<Weighting>().unwrap().to_string().parse::<Weighting>().unwrap(),
        name.parse().unwrap()
    );
}

#[test]
fn presets() {
    check("tfidf", true, |e| (1.0 + e.c.ln()) * (1.0 + N / e.df).ln());
    check("tfidf-log10", true, |e| (1.0 + e.c.log10()) * (1.0 + N / e.df).log10());
    check("tfidf-log10-plain", true, |e| (1.0 + e.c.log10()) * (N / e.df).log10());
    check("raw", false, |e| e.c);
    check("binary", false, |_| 1.0);
    check("log", false, |e| 1.0 + e.c.ln());
    check("sklearn", true, |e| e.c * (((1.0 + N) / (1.0 + e.df)).ln() + 1.0));
    check("sklearn-sublinear", true, |e| {
        (1.0 + e.c.ln()) * (((1.0 + N) / (1.0 + e.df)).ln() + 1.0)
    });
    check("gensim", true, |e| e.c * (N / e.df).log2());
    check("log-entropy", true, |e| {
        let shares = e.column.iter().map(|c| c / e.column.iter().sum::<f64>());
        e.c.ln_1p() * (1.0 + shares.map(|p| p * p.ln()).sum::<f64>() / N.ln())
    });
    check("bm25", false, |e| {
        let relative_length = e.row.iter().sum::<f64>() / (316.0 / N);
        (1.0 + (N - e.df + 0.5) / (e.df + 0.5)).ln() * e.c
            / (e.c + 1.2 * (0.25 + 0.75 * relative_length))
    });
}

#[test]
fn smart_letters() {
    check("ltc", true, |e| (1.0 + e.c.log10()) * (N / e.df).log10());
    check("lnc.ltc", true, |e| 1.0 + e.c.log10());
    check("apn", false, |e| {
        (0.5 + 0.5 * e.c / e.row.iter().fold(0.0, |a: f64, &b| a.max(b)))
            * ((N - e.df) / e.df).log10().max(0.0)
    });
    check("Lnu", false, |e| {
        let distinct = e.row.len() as f64;
        (1.0 + e.c.log10())
            / (1.0 + (e.row.iter().sum::<f64>() / distinct).log10())
            / (0.75 * 7.0 / N + 0.25 * distinct)
    });
    check("dfn", false, |e| (1.0 + (1.0 + e.c.log10()).log10()) * (N / e.df).log10());
    check("bnn", false, |_| 1.0);
    assert!(
        ["", "lt", "xtc", "ltc.", "TFIDF"].iter().all(|name| name.parse::<Weighting>().is_err())
    );
}

/// Manning, Raghavan and Schütze's example for lnc.ltc: the query "best car insurance" scores
/// 0.8 against "car insurance auto insurance". Columns: auto, best, car, insurance.
#[test]
fn a_published_example_with_supplied_frequencies() {
    let statistics = Statistics::new(1_000_000, vec![5000, 50_000, 10_000, 1000]);
    let Weighting { documents, queries } = "lnc.ltc".parse().unwrap();
    let weigh = |scheme: Scheme, counts| -> Csr<f64> {
        scheme
            .fit_statistics(&statistics)
            .unwrap()
            .transform(from_rows::<f64, 4>(&[counts]).view())
            .unwrap()
    };
    assert_close(weigh(queries, [0., 1., 1., 1.]).data(), &[0.34, 0.52, 0.78], 0.005);
    assert_close(weigh(documents, [1., 0., 1., 2.]).data(), &[0.52, 0.52, 0.68], 0.005);

    assert!(matches!(
        Scheme::BM25.fit_statistics(&statistics),
        Err(WeightError::MissingStatistic { .. })
    ));
    let impossible = Scheme::TFIDF.fit_statistics(&Statistics::new(3, vec![1, 4]));
    assert!(matches!(impossible, Err(WeightError::InvalidFrequency { term: 1, .. })));
}

#[test]
fn no_weighting_gives_nan_or_a_negative_weight() {
    let stored_zero = Csr::new((2, 3), vec![0, 2, 4], vec![0, 1, 0, 2], vec![0.01, 0.0, 0.01, 0.0]);
    for counts in
        [from_rows::<f64, 3>(&[[1.0, 2.0, 0.0]]), from_rows(&[[1.0, 1.0, 0.0]; 3]), stored_zero]
    {
        for name in Weighting::PRESETS.iter().chain(&["apu", "Lpc", "dtc"]) {
            let weigher = name.parse::<Weighting>().unwrap().documents.fit(counts.view()).unwrap();
            for rows in [&counts, &from_rows(&[[0.0, 0.5, 4.0]])] {
                let weights: Csr<f32> = weigher.transform(rows.view()).unwrap();
                assert!(
                    weights.data().iter().all(|w| w.is_finite() && *w >= 0.0),
                    "{name}: {weights:?}"
                );
            }
        }
    }
}

#[test]
fn a_bad_count_is_named_by_row_and_column() {
    for value in [-1.0, f64::NAN, f64::INFINITY] {
        let counts = from_rows::<f64, 3>(&[[1.0, 0.0, 0.0], [0.0, 1.0, value]]);
        let message = Scheme::TFIDF.fit(counts.view()).unwrap_err().to_string();
        assert!(message.contains("row 1, column 2"), "{message}");
    }
}

#[test]
fn totals_above_32_bits_are_exact() {
    let counts = Csr::new((2, 1), vec![0, 1, 2], vec![0, 0], vec![u32::MAX, u32::MAX - 2]);
    assert_eq!(Scheme::BM25.fit(counts.view()).unwrap().mean_length, f64::from(u32::MAX - 1));
}

#[test]
fn class_factors_favour_terms_that_keep_to_one_class() {
    let counts = from_rows::<f64, 3>(&[[1., 4., 0.], [0., 1., 0.], [0., 0., 1.]]);
    let entropy = -(11.0 * (11f64 / 12.0).log2() + (1f64 / 12.0).log2()) / 12.0;
    let (own, shared) = ((1.01 - entropy).sqrt(), 0.1);
    let factors = lsa_weight::class_factors(counts.view(), &[Some(0), Some(1), None]);
    assert_close(&factors, &[own, shared, own.midpoint(shared)], 1e-12);
}
