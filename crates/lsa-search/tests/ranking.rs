//! Ranking against full scans.

use lsa_linalg::Panel;
use lsa_search::{MemoryIndex, Query, Ranker};
use lsa_testkit::assert_close;
use lsa_testkit::generate::{Zipf, tfidf};
use lsa_testkit::reference::dense;

#[test]
fn short_cuts_change_no_result() {
    let weights = tfidf(&Zipf::new(3000, 800, 1).counts::<f32>());
    let (exact, vectors) = (
        dense(&weights),
        Panel::from_fn(3000, 12, |row, at| f32::from(row % 12 == at) + (row * at % 7) as f32 / 9.0),
    );
    let (index, even): (_, Vec<_>) =
        (MemoryIndex::new(weights, vectors.clone()), (0..3000).map(|row| row % 2 == 0).collect());
    let few: Vec<_> = (0..3000).map(|row| row % 50 == 0).collect();
    let filters = [(1, None), (2, Some(&even[..])), (50, Some(&few[..]))];
    for (term, (step, among)) in (0..800).step_by(37).flat_map(|term| filters.map(|it| (term, it)))
    {
        let query = Query {
            terms: vec![(term, 2.0), (799 - term, 1.0)],
            points: vec![vectors.row(term as usize).into()],
        };
        let mut ranker = Ranker::new(&index, among);
        let (Ok(all), Ok(few), Ok(lexical)) =
            (ranker.blend(&query, 3000), ranker.blend(&query, 5), ranker.lexical(&query.terms, 5));
        assert_eq!(few.hits, all.hits[..all.hits.len().min(5)]);
        assert!(all.hits.iter().all(|hit| hit.row % step == 0));

        let rows = (0..3000).step_by(step);
        let mut sums: Vec<f64> = rows
            .map(|row| 2.0 * exact[(row, term as usize)] + exact[(row, 799 - term as usize)])
            .collect();
        sums.sort_by(|a, b| b.total_cmp(a));
        sums.truncate(5);
        sums.retain(|&sum| sum > 0.0);
        assert_close(&lexical.iter().map(|hit| hit.score).collect::<Vec<_>>(), &sums, 1e-6);
    }
}

#[test]
fn skipping_postings_loses_no_document_over_many_windows() {
    let rows = 20_000;
    let weights = tfidf(&Zipf { length: 12, ..Zipf::new(rows, 400, 5) }.counts::<f32>());
    let exact = dense(&weights);
    let index = MemoryIndex::new(weights, Panel::zeros(rows, 1));
    for (step, n) in [(1, 1), (1, 10), (100, 10), (3, 300)] {
        let among: Vec<_> = (0..rows).map(|row| row % step == 0).collect();
        for first in 0..8 {
            let terms = [first, 10 + first, 30 + 9 * first, 399 - first].map(|term| (term, 1.0));
            let sum = |row| terms.iter().map(|term| exact[(row, term.0 as usize)]).sum::<f64>();
            let mut sums: Vec<f64> = (0..rows).step_by(step).map(sum).collect();
            sums.retain(|&sum| sum > 0.0);
            sums.sort_by(|a, b| b.total_cmp(a));
            sums.truncate(n);
            let Ok(hits) = Ranker::new(&index, Some(&among)).lexical(&terms, n);
            assert_close(&hits.iter().map(|hit| hit.score).collect::<Vec<_>>(), &sums, 1e-6);
        }
    }
}
