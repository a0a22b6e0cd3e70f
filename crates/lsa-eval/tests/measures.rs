//! Each measure against a case worked by hand.

use lsa_eval::coherence;
use lsa_testkit::assert_close;
use lsa_testkit::generate::from_rows;

#[test]
fn coherence_of_a_worked_case_and_of_a_word_that_never_occurs() {
    let counts = from_rows::<f32, 3>(&[[2., 1., 0.], [1., 5., 0.], [1., 0., 0.], [0., 0., 0.]]);
    let scores = coherence(counts.view(), &[vec![0, 1], vec![2, 0], vec![1]]);
    let npmi = (0.5f64 / (0.75 * 0.5)).ln() / -(0.5f64).ln();
    assert_close(
        &scores.iter().map(|score| score.npmi).collect::<Vec<_>>(),
        &[npmi, -1.0, 0.0],
        1e-12,
    );
    assert_close(
        &scores.iter().map(|score| score.umass).collect::<Vec<_>>(),
        &[0.0, 0.25f64.ln(), 0.0],
        1e-12,
    );
}
