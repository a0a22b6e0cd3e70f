//! Each measure against a case worked by hand.

use lsa_eval::{Contingency, coherence, score_classes};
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

/// Figure 16.4 of Manning, Raghavan and Schütze: three clusters of crosses, circles and diamonds.
#[test]
fn a_published_clustering() {
    let cells = [(0, 0, 5), (1, 0, 1), (0, 1, 1), (1, 1, 4), (2, 1, 1), (0, 2, 2), (2, 2, 3)];
    let table: Contingency =
        cells.iter().flat_map(|&(class, cluster, n)| vec![(class, cluster); n]).collect();
    // They give I = 0.565 bits. Of the 136 pairs, 44 share a class, 40 a cluster and 20 both.
    let cluster_entropy: f64 =
        [6.0, 6.0, 5.0].map(|n: f64| -n / 17.0 * (n / 17.0).log2()).iter().sum();
    let chance = 44.0 * 40.0 / 136.0;
    let expected =
        [0.565 / cluster_entropy, (20.0 - chance) / (42.0 - chance), 12.0 / 17.0, 5.0 / 9.0];
    assert_close(
        &[table.nmi(), table.ari(), table.matched_accuracy(), table.best_overlap(0)],
        &expected,
        1e-3,
    );
}

#[test]
fn matched_accuracy_equals_trying_every_matching() {
    fn best(cells: &[Vec<usize>], taken: u32) -> usize {
        let Some((row, rest)) = cells.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| row[column] + best(rest, taken | 1 << column))
            .fold(best(rest, taken), usize::max)
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (classes, clusters) = (random.usize(1..7), random.usize(1..7));
        let pairs: Vec<_> =
            (0..60).map(|_| (random.usize(..classes), random.usize(..clusters))).collect();
        let mut cells = vec![vec![0; clusters]; classes];
        pairs.iter().for_each(|&(class, cluster)| cells[class][cluster] += 1);
        assert_close(
            &[Contingency::from_iter(pairs).matched_accuracy()],
            &[best(&cells, 0) as f64 / 60.0],
            1e-12,
        );
    }
}

#[test]
fn accuracy_and_macro_f1() {
    let scores = score_classes([(0, Some(0)), (0, Some(1)), (1, Some(1)), (2, None)]);
    assert_close(
        &[scores.accuracy, scores.macro_f1],
        &[0.5, (2.0 / 3.0 + 2.0 / 3.0 + 0.0) / 3.0],
        1e-12,
    );
}

#[test]
fn spearman_with_ties() {
    // The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
    let rho = lsa_eval::spearman(&[(0.1, 10.0), (0.5, 70.0), (0.5, 20.0), (9.0, 71.0)]).unwrap();
    assert_close(&[rho], &[4.5 / (4.5f64 * 5.0).sqrt()], 1e-12);
    assert_eq!(lsa_eval::spearman(&[(1.0, 1.0), (1.0, 2.0)]), None);
}

#[test]
fn retrieval_of_a_worked_case_with_a_tie() {
    let judgements =
        [("a", 2), ("b", 0), ("d", 1), ("e", 1)].map(|(id, grade)| (id.to_owned(), grade)).into();
    // The tie puts b before a, so the relevant ranks are 2 and 4.
    let ranking = vec![("a", 0.9), ("b", 0.9), ("c", 0.5), ("d", 0.1)];
    let scores = lsa_eval::score_retrieval(vec![(ranking, &judgements), (vec![], &judgements)]);
    let ndcg = (2.0 / 3f64.log2() + 1.0 / 5f64.log2()) / (2.0 + 1.0 / 3f64.log2() + 0.5);
    let got = [
        scores.map,
        scores.ndcg_at_10,
        scores.precision_at_10,
        scores.recall,
        scores.interpolated[6],
        scores.interpolated[8],
    ];
    assert_close(
        &got,
        &[1.0 / 3.0, ndcg, 0.2, 2.0 / 3.0, 0.5, 0.0].map(|score| score / 2.0),
        1e-12,
    );
}

/// Newcombe, "Two-sided confidence intervals for the single proportion", 1998, table I.
#[test]
fn wilsons_interval_has_its_published_values() {
    for (count, total, expected) in
        [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611]), (1, 29, [0.0061, 0.1718])]
    {
        let interval = lsa_eval::wilson_interval(count, total);
        assert!(
            interval.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-4),
            "{interval:?}"
        );
    }
}

#[test]
fn a_lift_leaves_out_one_just_when_the_mid_p_test_is_significant() {
    let choose = |n: usize, k: usize| {
        (0..k).fold(1.0, |ways, at| ways * (n as f64 - at as f64) / (at + 1) as f64)
    };
    for (total, all_count, all_total) in [(1, 10, 60), (12, 9, 40), (30, 25, 60), (50, 30, 60)] {
        let chance = |x: usize| {
            choose(all_count, x) * choose(all_total - all_count, total - x)
                / choose(all_total, total)
        };
        for count in (total + all_count).saturating_sub(all_total)..=total.min(all_count) {
            let fewer = (0..count).map(chance).sum::<f64>() + chance(count) / 2.0;
            let [low, high] = lsa_eval::lift_interval((count, total), (all_count, all_total));
            assert_eq!(
                (low > 1.0, high < 1.0),
                (fewer > 0.975, fewer < 0.025),
                "{count} of {total}"
            );
            let lift = (count * all_total) as f64 / (total * all_count) as f64;
            assert!(low <= lift + 1e-12 && lift <= high + 1e-12);
        }
    }
    assert_eq!(lsa_eval::lift_interval((3, 10), (3, 10)), [1.0, 1.0]);
}
