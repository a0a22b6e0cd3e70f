//! Two dimensions that keep neighbours close: t-SNE.

use bhtsne::{Neighbor, tSNE};
use lsa_linalg::Panel;
use lsa_neighbors::Hit;

/// Neighbours that the layout looks at.
pub(crate) const NEIGHBORS: usize = 24;
/// From so many points on, their repulsion is quicker to find on a grid than by a tree.
const GRID_FROM: usize = 1000;
const EPOCHS: usize = 280;
const EXAGGERATED_EPOCHS: usize = 80;

/// Each list holds equally many other points, with their cosines.
pub(crate) fn layout(neighbors: &[Vec<Hit>], seed: u64) -> Panel<f32> {
    // bhtsne adds floats in the order in which threads finish, so only one gives the same bits each time.
    let alone = (rayon::current_num_threads() > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(1).build().ok());
    match alone.flatten() {
        Some(pool) => pool.install(|| embed(neighbors, seed)),
        None => embed(neighbors, seed),
    }
}

fn embed(neighbors: &[Vec<Hit>], seed: u64) -> Panel<f32> {
    let size = neighbors.len();
    let mut random = fastrand::Rng::with_seed(seed);
    let start = Panel::from_fn(size, 2, |_, _| (random.f32() - 0.5) * 1e-3);
    if size < 5 {
        return start;
    }
    let neighbor =
        |hit: &Hit| Neighbor { index: hit.row, distance: (2.0 - 2.0 * hit.score).max(0.0).sqrt() };
    let lists: Vec<Vec<_>> =
        neighbors.iter().map(|hits| hits.iter().map(neighbor).collect()).collect();
    let mut solver = tSNE::<f32, _, 2>::new(neighbors);
    solver
        .perplexity((lists[0].len() as f32 / 3.0).min(size as f32 / 8.0).max(1.0))
        .epochs(EPOCHS)
        .stop_lying_epoch(EXAGGERATED_EPOCHS)
        .momentum_switch_epoch(EXAGGERATED_EPOCHS)
        .initial_embedding(start.as_slice());
    let places = match size >= GRID_FROM {
        true => solver.fit_sne_with_neighbors(&lists).embedding(),
        false => solver.barnes_hut_with_neighbors(0.7, &lists).embedding(),
    };
    Panel::from_fn(size, 2, |row, axis| places[2 * row + axis])
}
