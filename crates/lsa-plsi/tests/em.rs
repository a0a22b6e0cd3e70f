//! EM against the textbook, planted topics, and each control.

use lsa_core::{Csr, Reducer, Silent};
use lsa_linalg::faer::Mat;
use lsa_linalg::{Panel, Real};
use lsa_plsi::{Plsi, PlsiError, PlsiOptions, Temperature};
use lsa_testkit::generate::{Zipf, entries, from_rows, sparse};
use lsa_testkit::reference::{dense, widened};
use lsa_testkit::{assert_close, reducer_suite};

fn normalize_rows(matrix: Mat<f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| {
        matrix[(row, column)] / matrix.row(row).sum()
    })
}

/// One step with stored posteriors, on documents × topics and topics × terms. Also gives the
/// objective before it.
fn textbook_step(
    counts: &Mat<f64>,
    [pi, theta]: [Mat<f64>; 2],
    beta: f64,
    share: f64,
) -> (f64, [Mat<f64>; 2]) {
    let (k, mut objective) = (pi.ncols(), 0.0);
    let (mut new_pi, mut new_theta) = (Mat::zeros(pi.nrows(), k), Mat::zeros(k, theta.ncols()));
    for (d, w) in (0..counts.nrows()).flat_map(|d| (0..counts.ncols()).map(move |w| (d, w))) {
        let claims: Vec<f64> =
            (0..k).map(|j| ((1.0 - share) * pi[(d, j)] * theta[(j, w)]).powf(beta)).collect();
        let total =
            claims.iter().sum::<f64>() + (share * counts.col(w).sum() / counts.sum()).powf(beta);
        if counts[(d, w)] > 0.0 {
            objective += counts[(d, w)] * total.ln() / beta;
            for (j, claim) in claims.iter().enumerate() {
                new_pi[(d, j)] += counts[(d, w)] * claim / total;
                new_theta[(j, w)] += counts[(d, w)] * claim / total;
            }
        }
    }
    (objective, [normalize_rows(new_pi), normalize_rows(new_theta)])
}

#[test]
fn plain_steps_equal_the_textbooks_for_any_k() {
    let sparse_counts = Zipf::new(90, 80, 1).counts::<f64>();
    let counts = dense(&sparse_counts);
    for (k, beta, background) in [
        (1, 1.0, 0.0),
        (3, 1.0, 0.0),
        (17, 0.8, 0.0),
        (40, 1.0, 0.3),
        (65, 1.0, 0.0),
        (75, 0.7, 0.5),
    ] {
        let start = Panel::from_fn(80, k, |term, topic| ((term * 7 + topic * 13) % 11) as f64);
        // A warm start is mixed with 1% of the word frequencies, and its mixes are even.
        let given = normalize_rows(widened(&start).transpose().to_owned());
        let theta = Mat::from_fn(k, 80, |j, w| {
            0.99 * given[(j, w)] + 0.01 * counts.col(w).sum() / counts.sum()
        });
        let (mut factors, mut objectives) = ([Mat::full(90, k, 1.0 / k as f64), theta], Vec::new());
        for max_iterations in 1..=3 {
            let objective;
            (objective, factors) = textbook_step(&counts, factors, beta, background);
            objectives.push(objective);

            let temperature = Temperature::Fixed(beta);
            let options = PlsiOptions {
                accelerate: false,
                max_iterations,
                temperature,
                background,
                ..PlsiOptions::new(k)
            };
            let (plsi, report) =
                options.fit_from(sparse_counts.view(), Some(&start), &Silent).unwrap();
            assert_close(&report.log_likelihood, &objectives, 1e-6);
            for topic in widened(plsi.topics()).col_iter() {
                let is_equal = factors[1]
                    .row_iter()
                    .any(|expected| (topic - expected.transpose()).norm_max() < 1e-10);
                assert!(is_equal, "k = {k}, step {max_iterations}");
            }
        }
    }
}

fn rises<T: Real>(options: &PlsiOptions) -> f64 {
    let counts = Zipf::new(300, 500, options.seed).counts::<T>();
    let (_, report) = options.fit(counts.view()).unwrap();
    let rose = |pair: &[f64]| pair[1] >= pair[0] - T::EPSILON.max(1e-10) * pair[0].abs();
    assert!(report.log_likelihood.windows(2).all(rose), "{options:?}: {:?}", report.log_likelihood);
    report.perplexity
}

#[test]
fn the_objective_never_falls_and_acceleration_gets_further() {
    for seed in 0..8 {
        let base = PlsiOptions {
            seed,
            tolerance: 0.0,
            max_iterations: 60,
            ..PlsiOptions::new(5 + 4 * seed as usize)
        };
        assert!(
            rises::<f32>(&base) < rises::<f32>(&PlsiOptions { accelerate: false, ..base.clone() })
        );
        let (temperature, accelerate) =
            (Temperature::Fixed([1.0, 0.8][seed as usize % 2]), seed % 4 < 2);
        rises::<f64>(&PlsiOptions {
            temperature,
            accelerate,
            background: 0.4,
            document_prior: 0.2,
            term_prior: 0.05,
            ..base
        });
    }
}

#[test]
fn planted_topics_are_recovered() {
    // Six topics over 12 words each, which overlap with their neighbours; two in each document.
    let planted = |topic: usize, rank: usize| ((topic * 8 + rank) % 48, (12 - rank) as f64 / 78.0);
    let mut random = fastrand::Rng::with_seed(2);
    let mut document = |_| {
        let (topics, lean) = ([random.usize(..6), random.usize(..6)], random.f64());
        let token = |_| {
            (
                planted(
                    topics[usize::from(random.f64() < lean)],
                    random.usize(..12).min(random.usize(..13)),
                )
                .0,
                1.0,
            )
        };
        (0..100).map(token).collect::<Vec<_>>()
    };
    let counts = sparse::<f32>(48, (0..1200).map(&mut document));
    let found = widened(
        PlsiOptions { starts: 3, ..PlsiOptions::new(6) }.fit(counts.view()).unwrap().0.topics(),
    );
    for topic in 0..6 {
        let truth = dense(&sparse::<f64>(48, [(0..12).map(|rank| planted(topic, rank))]));
        let distance = found
            .col_iter()
            .map(|column| (column - truth.row(0).transpose()).norm_l1() / 2.0)
            .fold(1.0, f64::min);
        assert!(distance < 0.06, "topic {topic} is off by {distance}");
    }
}

#[test]
fn the_reducer_suite_passes() {
    for (beta, background) in [(1.0, 0.0), (0.75, 0.6)] {
        let options = |k| PlsiOptions {
            temperature: Temperature::Fixed(beta),
            background,
            ..PlsiOptions::new(k)
        };
        let prior =
            |plsi: &Plsi<f32>| plsi.mixing().shares.iter().map(|&share| share as f32).collect();
        reducer_suite::run(|counts, k| Ok(options(k).fit(counts)?.0), prior);
    }
    let message = PlsiOptions::new(1)
        .fit(from_rows::<f32, 2>(&[[1.0, -2.0]]).view())
        .unwrap_err()
        .to_string();
    assert!(message.contains("row 0, column 1") && message.contains("negative"), "{message}");
}

#[test]
fn the_report_agrees_with_a_plain_loop_also_for_an_ensemble() {
    let counts = Zipf::new(200, 300, 3).counts::<f32>();
    let options = PlsiOptions { background: 0.2, ..PlsiOptions::new(1) };
    let (plsi, report) = options.fit_ensemble(counts.view(), &[3, 20], &Silent).unwrap();
    assert!(report.converged && report.mixes == plsi.transform(counts.view()).unwrap());

    let (c, mixes, topics) = (dense(&counts), widened(&report.mixes), widened(plsi.topics()));
    assert_close(&mixes.row_iter().map(|mix| mix.sum()).collect::<Vec<_>>(), &[1.0; 200], 1e-6);
    assert_close(&topics.col_iter().map(|topic| topic.sum()).collect::<Vec<_>>(), &[1.0; 23], 1e-5);
    let p = mixes * topics.transpose();
    let log_p = |d: usize, w: usize| (0.8 * p[(d, w)] + 0.2 * c.col(w).sum() / c.sum()).ln();
    let log_likelihood: f64 = counts
        .iter()
        .map(|(&count, (d, w))| f64::from(count) * log_p(d as usize, w as usize))
        .sum();
    assert_close(&[report.perplexity], &[(-log_likelihood / c.sum()).exp()], 1e-3);
}

#[test]
fn folding_in_reaches_the_optimum() {
    let (plsi, _) =
        PlsiOptions::new(12).fit(Zipf::new(400, 200, 4).counts::<f64>().view()).unwrap();
    let (new, theta) =
        (Zipf::new(20, 200, 5).counts::<f64>(), widened(plsi.topics()).transpose().to_owned());
    let step = |pi| textbook_step(&dense(&new), [pi, theta.clone()], 1.0, 0.0);
    let folded = widened(&plsi.transform(new.view()).unwrap());
    let best = (0..300).fold(Mat::full(20, 12, 1.0 / 12.0), |pi, _| step(pi).1[0].clone());
    assert!(step(best).0 - step(folded).0 < 1e-3 * dense(&new).sum());
}

#[test]
fn zeros_do_not_stick_and_long_runs_stay_finite() {
    let counts = from_rows::<f32, 4>(&[[5., 5., 0., 0.], [0., 0., 5., 5.], [4., 4., 0., 0.]]);
    let start = Panel::from_fn(4, 2, |term, topic| f32::from(term == 2 * topic));
    for accelerate in [false, true] {
        let options =
            PlsiOptions { accelerate, tolerance: 0.0, max_iterations: 3000, ..PlsiOptions::new(2) };
        let (plsi, report) = options.fit_from(counts.view(), Some(&start), &Silent).unwrap();
        assert!(!report.converged && (report.perplexity - 2.0).abs() < 1e-3);
        assert!(plsi.topics().as_slice().iter().all(|entry| entry.is_normal()));
    }
}

#[test]
fn priors_smooth_and_make_sparse() {
    let counts = Zipf::new(300, 400, 6).counts::<f32>();
    let near_zero = |document_prior, term_prior| {
        let (plsi, report) = PlsiOptions { document_prior, term_prior, ..PlsiOptions::new(8) }
            .fit(counts.view())
            .unwrap();
        assert!(report.perplexity < 400.0);
        [&report.mixes, plsi.topics()]
            .map(|factor| factor.as_slice().iter().filter(|&&entry| entry < 1e-7).count())
    };
    let plain = near_zero(0.0, 0.0);
    assert_eq!(near_zero(0.5, 0.1), [0, 0]);
    assert!(near_zero(-2.0, 0.0)[0] > plain[0] && near_zero(0.0, -0.5)[1] > plain[1]);
}

#[test]
fn tempering_helps_on_new_text_and_more_starts_never_hurt() {
    let (counts, new) =
        (Zipf::new(250, 600, 7).counts::<f32>(), Zipf::new(250, 600, 8).counts::<f32>());
    let fit = |options: PlsiOptions| options.fit(counts.view()).unwrap();
    let (plain, one_start) = fit(PlsiOptions::new(30));
    let (tempered, report) =
        fit(PlsiOptions { temperature: Temperature::HeldOut, ..PlsiOptions::new(30) });
    let held_out = |plsi: &Plsi<f32>| plsi.held_out(new.view(), 0).unwrap().perplexity;
    assert!(tempered.mixing().beta < 1.0 && report.perplexity > one_start.perplexity);
    assert!(held_out(&tempered) < 0.8 * held_out(&plain));
    assert!(
        fit(PlsiOptions { starts: 4, ..PlsiOptions::new(30) }).1.log_likelihood.last()
            >= one_start.log_likelihood.last()
    );
}

#[test]
fn held_out_perplexity_counts_unseen_words_and_scores_the_rest() {
    let counts: Csr<f64> = from_rows(&[[3.0, 3.0, 3.0, 3.0, 0.0]; 4]);
    let (plsi, _) = PlsiOptions::new(1).fit(counts.view()).unwrap();
    let mut new = entries(&counts);
    new[1].push((4, 7.0));
    let held_out = plsi.held_out(sparse(5, new).view(), 0).unwrap();
    assert!(
        (held_out.perplexity - 4.0).abs() < 1e-9 && (12.0..36.0).contains(&held_out.scored_tokens)
    );
    assert_eq!((held_out.documents, held_out.unseen_tokens), (4, 7.0));
    let only_unseen = from_rows(&[[0.0, 0.0, 0.0, 0.0, 2.0]]);
    assert!(matches!(plsi.held_out(only_unseen.view(), 0), Err(PlsiError::TooLittleToHoldOut)));
}
