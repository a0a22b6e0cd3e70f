//! The PMI family against published values and its formulas.

use lsa_core::{Csr, RowBlocks};
use lsa_testkit::assert_close;
use lsa_testkit::generate::from_rows;
use lsa_testkit::reference::dense;
use lsa_weight::{Association, PmiOptions, Scores};

/// Jurafsky and Martin's cherry, strawberry, digital and information, by computer, data, result,
/// pie and sugar.
const COUNTS: [[f64; 5]; 4] = [
    [2., 8., 9., 442., 25.],
    [0., 0., 1., 60., 19.],
    [1670., 1683., 85., 5., 4.],
    [3325., 3982., 378., 5., 13.],
];

fn weights(options: PmiOptions) -> Vec<f64> {
    let (blocks, mut all): ([Csr<f64>; 2], _) =
        ([from_rows(&COUNTS[..1]), from_rows(&COUNTS[1..])], Vec::new());
    let mut visit = |block: lsa_core::CsrView<f64>| {
        all.extend(dense(&block.to_owned()).row_iter().flat_map(|row| row.iter().copied()));
        Ok(())
    };
    options.fit(&blocks[..]).unwrap().sweep(&mut visit).unwrap();
    all
}

/// `formula(count, row total, column total)` in each place.
fn table(formula: impl Fn(f64, f64, f64) -> f64) -> Vec<f64> {
    let cell = |at: usize| {
        formula(
            COUNTS[at / 5][at % 5],
            COUNTS[at / 5].iter().sum(),
            COUNTS.iter().map(|row| row[at % 5]).sum(),
        )
    };
    (0..20).map(cell).collect()
}

#[test]
fn the_published_ppmi_table() {
    let published = [
        [0., 0., 0., 4.3793, 3.3045],
        [0., 0., 0., 4.1012, 5.5115],
        [0.1839, 0.0120, 0., 0., 0.],
        [0.0173, 0.0944, 0.2815, 0., 0.],
    ];
    assert_close(&weights(PmiOptions::new(Association::Ppmi)), published.as_flattened(), 5e-5);
}

#[test]
fn the_other_forms_follow_their_formulas() {
    const N: f64 = 11716.0;
    let seen = |formula: fn(f64, f64, f64) -> f64| {
        table(|c, row, column| if c > 0.0 { formula(c, row, column) } else { 0.0 })
    };
    assert_close(
        &weights(PmiOptions::new(Association::Pmi)),
        &seen(|c, row, column| (c * N / row / column).log2()),
        1e-12,
    );
    assert_close(
        &weights(PmiOptions::new(Association::Npmi)),
        &seen(|c, row, column| (c * N / row / column).ln() / (N / c).ln()),
        1e-12,
    );

    let smoothed: f64 = table(|_, _, column| column.powf(0.75))[..5].iter().sum();
    let expected =
        table(|c, row, column| ((c / row / (column.powf(0.75) / smoothed)).log2() - 1.0).max(0.0));
    assert_close(
        &weights(PmiOptions { association: Association::Ppmi, shift: 2.0, smoothing: 0.75 }),
        &expected,
        1e-12,
    );
}

#[test]
fn signed_pmi_keeps_only_significant_negatives_unseen_pairs_included() {
    let (signed, positive) = (
        weights(PmiOptions::new(Association::Signed)),
        weights(PmiOptions::new(Association::Ppmi)),
    );
    assert!(signed.iter().zip(&positive).all(|(signed, &positive)| signed.max(0.0) == positive));
    // "strawberry computer" is never seen; "strawberry result" expects too few; "cherry result" is too close.
    assert_close(
        &[signed[5], signed[7], signed[2]],
        &[(0.5f64 / (80.0 * 4997.0 / 11716.0 + 0.5)).log2(), 0.0, 0.0],
        1e-12,
    );
}

#[test]
fn scores_of_sequences() {
    // Dunning's (1993) "the swiss": the table 110, 2442, 111, 29114 has G² = 270.72.
    assert_close(&[Scores::new(110.0, &[2552.0, 221.0], 31777.0).llr], &[270.72], 0.01);
    let always_together = Scores::new(8.0, &[8.0; 3], 1024.0);
    assert_close(&[always_together.pmi, always_together.npmi], &[14.0, 1.0], 1e-12);
    assert_eq!(Scores::new(0.0, &[100.0, 100.0], 1000.0).npmi, -1.0);
}
