//! The blended search against its definition, in plain loops over dense rows.

use lsa_linalg::Panel;
use lsa_search::{MemoryIndex, Query, Ranker};
use lsa_testkit::generate::{Zipf, tfidf};
use lsa_testkit::reference::dense;

const DOCUMENTS: usize = 900;
const TERMS: usize = 300;

type Rows = Vec<Vec<f64>>;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn unit(vector: &[f64]) -> Vec<f64> {
    vector.iter().map(|value| value / dot(vector, vector).sqrt()).collect()
}

/// The places of the `n` highest positive scores.
fn best(scores: &[f64], n: usize) -> Vec<usize> {
    let mut places: Vec<usize> = (0..scores.len()).filter(|&at| scores[at] > 0.0).collect();
    places.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    places.truncate(n);
    places
}

fn as_shares_of_best(scores: &[f64]) -> Vec<f64> {
    let highest = scores[best(scores, 1)[0]];
    scores.iter().map(|score| score / highest).collect()
}

/// 80% words and 20% meaning. The best cosine among the `seeds` counts in full.
fn mixed(lexical: &[f64], points: &Rows, direction: &[f64], seeds: &[usize]) -> Vec<f64> {
    let cosines: Vec<f64> = points.iter().map(|point| dot(point, &unit(direction))).collect();
    let full = seeds.iter().map(|&seed| cosines[seed]).fold(0.1, f64::max);
    let pairs = as_shares_of_best(lexical).into_iter().zip(cosines);
    pairs.map(|(words, cosine)| 0.8 * words + 0.2 * (cosine / full).clamp(0.0, 1.0)).collect()
}

fn blend(weights: &Rows, points: &Rows, query: &[f64], direction: &[f64]) -> Vec<f64> {
    let lexical: Vec<f64> = weights.iter().map(|row| dot(row, query)).collect();
    let seeds = best(&lexical, 50);
    let mut first_round = mixed(&lexical, points, direction, &seeds);
    (0..DOCUMENTS).filter(|row| !seeds.contains(row)).for_each(|row| first_round[row] = 0.0);

    // The best eight lend their terms and their directions.
    let lenders = best(&first_round, 8);
    let total: f64 = lenders.iter().map(|&row| first_round[row].powi(8)).sum();
    let mut lent = vec![0.0; TERMS];
    let mut direction = unit(direction);
    for row in lenders {
        let share = first_round[row].powi(8) / total;
        (0..TERMS).for_each(|term| lent[term] += share * weights[row][term]);
        (0..direction.len()).for_each(|at| direction[at] += share * points[row][at]);
    }
    let is_shared = |term: usize| weights.iter().filter(|row| row[term] > 0.0).count() > 1;
    (0..TERMS).filter(|&term| !is_shared(term)).for_each(|term| lent[term] = 0.0);
    let heaviest = best(&lent, 40);
    (0..TERMS).filter(|term| !heaviest.contains(term)).for_each(|term| lent[term] = 0.0);

    let by_lent: Vec<f64> = weights.iter().map(|row| dot(row, &lent)).collect();
    let both = as_shares_of_best(&lexical).into_iter().zip(as_shares_of_best(&by_lent));
    mixed(&both.map(|(own, lent)| own + 2.0 * lent).collect::<Vec<_>>(), points, &direction, &seeds)
}

#[test]
fn it_equals_the_plain_loops() {
    let sparse = tfidf(&Zipf::new(DOCUMENTS, TERMS, 3).counts::<f32>());
    let matrix = dense(&sparse);
    let weights: Rows = matrix.row_iter().map(|row| row.iter().copied().collect()).collect();
    let entry = |row: usize, at| {
        f32::from(row % 12 == at) + ((row * 31 + at * 17) % 23) as f32 / 40.0 - 0.2
    };
    let vectors = Panel::from_fn(DOCUMENTS, 12, entry);
    let widened =
        |row: usize| vectors.row(row).iter().map(|&value| value.into()).collect::<Vec<_>>();
    let points: Rows = (0..DOCUMENTS).map(|row| unit(&widened(row))).collect();
    let index = MemoryIndex::new(sparse, vectors.clone());

    for term in (0..TERMS / 2).step_by(13) {
        let other = TERMS - 1 - term;
        let mut counts = vec![0.0; TERMS];
        (counts[term], counts[other]) = (2.0, 1.0);
        let expected = blend(&weights, &points, &counts, &widened(term));

        let terms = vec![(term as u32, 2.0), (other as u32, 1.0)];
        let query = Query { terms, points: vec![vectors.row(term).into()] };
        let Ok(answer) = Ranker::new(&index, None).blend(&query, 10);
        let rows: Vec<_> = answer.hits.iter().map(|hit| hit.row).collect();
        assert_eq!(rows, best(&expected, 10), "term {term}");
        assert!(
            answer.hits.iter().all(|hit| (f64::from(hit.score) - expected[hit.row]).abs() < 1e-4)
        );
    }
}
