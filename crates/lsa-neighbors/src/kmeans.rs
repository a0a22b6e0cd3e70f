//! k-means: Lloyd's iterations from greedy k-means++ starts.

use fastrand::Rng;
use lsa_linalg::Panel;
use rayon::prelude::*;

use crate::Points;

const MAX_ITERATIONS: usize = 100;
/// Restarts see at most this many points; the best then goes on with all.
pub(crate) const SAMPLE: usize = 20_000;
/// The number of clusters is chosen on at most this many points.
const CHOICE_SAMPLE: usize = 4000;
const MOST_CHOSEN: usize = 20;
pub(crate) const ALTERNATIVES: usize = 10;

/// How to cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KMeansOptions {
    /// How many; by default the number from 2 to 20 with the best silhouette.
    pub clusters: Option<usize>,
    /// Runs from different starts, of which the tightest is kept.
    pub restarts: usize,
    /// Seeds the starts.
    pub seed: u64,
}

impl Default for KMeansOptions {
    fn default() -> Self {
        Self { clusters: None, restarts: 4, seed: 0 }
    }
}

/// More clusters were asked for than there are distinct points that are not zero.
#[derive(Debug, thiserror::Error)]
#[error(
    "{asked} clusters were asked for, but there are only {max} distinct documents; ask for at most {max}"
)]
pub struct TooManyClusters {
    /// Clusters asked for.
    pub asked: usize,
    /// The most that are possible.
    pub max: usize,
}

/// Clusters, numbered from the largest down.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// How many.
    pub clusters: usize,
    /// The cluster of each point. A zero point has none.
    pub assignments: Vec<Option<usize>>,
    /// Each point's squared distance from its centre.
    pub distances: Vec<f32>,
    /// What up to ten other restarts, from tight to loose, would assign: to judge stability by.
    pub alternatives: Vec<Vec<Option<usize>>>,
}

impl KMeansOptions {
    /// Clusters the points that are not zero.
    pub fn fit(&self, points: &Points) -> Result<Clustering, TooManyClusters> {
        let size = points.shape().0;
        let (rows, k) = self.rows_and_clusters(points)?;
        let leading = |n: usize| Set::new(points.select(&rows[..n.min(rows.len())]));
        let all = leading(rows.len());
        let sample = (rows.len() > SAMPLE.max(20 * k)).then(|| leading(SAMPLE.max(20 * k)));
        let runs = |set: &Set| set.runs(k, self.restarts, self.seed);
        let mut runs = sample
            .as_ref()
            .map(runs)
            .filter(Result::is_ok)
            .unwrap_or_else(|| runs(&all))?
            .into_iter();
        let best = all.lloyd(runs.next().expect("there is a run").centres);

        let numbers = numbers_by_size(best.nearest.iter().map(|nearest| nearest.centre), k);
        let by_point = |nearest: &[Nearest]| {
            let mut assignments = vec![None; size];
            rows.iter()
                .zip(nearest)
                .for_each(|(&row, nearest)| assignments[row] = Some(numbers[nearest.centre]));
            assignments
        };
        let mut distances = vec![0.0; size];
        rows.iter()
            .zip(&best.nearest)
            .for_each(|(&row, nearest)| distances[row] = nearest.distance);
        let step = runs.len().div_ceil(ALTERNATIVES).max(1);
        let mut scratch = Panel::default();
        let others = runs.step_by(step).map(|run| all.nearest(&run.centres, &mut scratch));
        let alternatives = others.map(|nearest| by_point(&nearest)).collect();
        Ok(Clustering {
            clusters: k,
            assignments: by_point(&best.nearest),
            distances,
            alternatives,
        })
    }

    /// The points that are not zero, shuffled, and the number of clusters to make of them.
    pub(crate) fn rows_and_clusters(
        &self,
        points: &Points,
    ) -> Result<(Vec<usize>, usize), TooManyClusters> {
        let lengths = points.squared_lengths();
        let mut rows: Vec<usize> = (0..lengths.len()).filter(|&row| lengths[row] > 0.0).collect();
        Rng::with_seed(self.seed).shuffle(&mut rows);
        if rows.is_empty() || self.clusters > Some(rows.len()) {
            return Err(TooManyClusters { asked: self.clusters.unwrap_or(1), max: rows.len() });
        }
        let choose =
            || Set::new(points.select(&rows[..CHOICE_SAMPLE.min(rows.len())])).choose_k(self.seed);
        let k = self.clusters.unwrap_or_else(choose).max(1);
        Ok((rows, k))
    }
}

/// The number of each of `k` clusters, if they are numbered from the largest down.
pub(crate) fn numbers_by_size(owners: impl Iterator<Item = usize>, k: usize) -> Vec<usize> {
    let mut sizes = vec![0; k];
    owners.for_each(|owner| sizes[owner] += 1);
    let mut order: Vec<usize> = (0..k).collect();
    order.sort_by_key(|&cluster| std::cmp::Reverse(sizes[cluster]));
    let mut numbers = vec![0; k];
    order.iter().enumerate().for_each(|(number, &cluster)| numbers[cluster] = number);
    numbers
}

/// The cluster of each point after one run. No point may be zero.
pub(crate) fn one_run(points: &Points, k: usize, seed: u64) -> Result<Vec<usize>, TooManyClusters> {
    let run = Set::new(points.clone()).runs(k, 1, seed)?.swap_remove(0);
    Ok(run.nearest.iter().map(|nearest| nearest.centre).collect())
}

struct Set {
    points: Points,
    lengths: Vec<f32>,
}

struct Run {
    centres: Panel<f64>,
    nearest: Vec<Nearest>,
    inertia: f64,
}

/// Distances are squared.
#[derive(Clone, Copy)]
struct Nearest {
    centre: usize,
    distance: f32,
    second: f32,
}

impl Set {
    fn new(points: Points) -> Self {
        Self { lengths: points.squared_lengths(), points }
    }

    /// The tightest first.
    fn runs(&self, k: usize, restarts: usize, seed: u64) -> Result<Vec<Run>, TooManyClusters> {
        let run = |restart: usize| {
            let mut random = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ restart as u64);
            Ok(self.lloyd(self.start(k, &mut random)?))
        };
        let mut runs =
            (0..restarts.max(1)).into_par_iter().map(run).collect::<Result<Vec<_>, _>>()?;
        runs.sort_by(|a, b| a.inertia.total_cmp(&b.inertia));
        Ok(runs)
    }

    /// By the silhouette with distances to centres, which needs no pairs of points.
    fn choose_k(&self, seed: u64) -> usize {
        let silhouette = |k: usize| {
            let run = self.runs(k, 3, seed).ok()?.swap_remove(0);
            let of_point =
                |nearest: &Nearest| f64::from(1.0 - nearest.distance / nearest.second.max(1e-12));
            Some((k, run.nearest.iter().map(of_point).sum::<f64>()))
        };
        let scores: Vec<_> = (2..=MOST_CHOSEN.min(self.lengths.len() / 4).max(2))
            .into_par_iter()
            .filter_map(silhouette)
            .collect();
        scores.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |best| best.0)
    }

    /// Overwrites `out` with points × centres.
    fn distances(&self, centres: &Panel<f64>, out: &mut Panel<f32>) {
        let squares: Vec<f32> =
            centres.view().row_iter().map(|centre| centre.squared_norm_l2() as f32).collect();
        self.points.dots(centres.view(), out);
        out.par_rows_mut().zip(&self.lengths).for_each(|(dots, length)| {
            dots.iter_mut()
                .zip(&squares)
                .for_each(|(dot, square)| *dot = (length + square - 2.0 * *dot).max(0.0));
        });
    }

    fn as_centres(&self, rows: &[usize]) -> Panel<f64> {
        let mut centres = Panel::zeros(rows.len(), self.points.shape().1);
        rows.iter()
            .enumerate()
            .for_each(|(at, &row)| self.points.add_to(row, 1.0, centres.row_mut(at)));
        centres
    }

    fn start(&self, k: usize, random: &mut Rng) -> Result<Panel<f64>, TooManyClusters> {
        let mut chosen = Vec::new();
        let mut distances = Panel::default();
        let mut gaps: Vec<f32> = self.lengths.iter().map(|_| f32::MAX.sqrt()).collect();
        while chosen.len() < k {
            let running = |sum: &mut f64, &gap: &f32| {
                Some(*sum + f64::from(gap)).inspect(|&next| *sum = next)
            };
            let sums: Vec<f64> = gaps.iter().scan(0.0, running).collect();
            let total = sums[sums.len() - 1];
            if total == 0.0 {
                return Err(TooManyClusters { asked: k, max: chosen.len() });
            }
            let trials = if chosen.is_empty() { 1 } else { 2 + k.ilog2() as usize };
            let mut draw = |_| {
                let target = random.f64() * total;
                sums.partition_point(|&sum| sum <= target)
            };
            let candidates: Vec<usize> = (0..trials).map(&mut draw).collect();
            self.distances(&self.as_centres(&candidates), &mut distances);
            let mut left = vec![0.0; trials];
            for (row, &gap) in gaps.iter().enumerate() {
                left.iter_mut()
                    .zip(distances.row(row))
                    .for_each(|(left, &distance)| *left += f64::from(distance.min(gap)));
            }
            let best =
                (0..trials).min_by(|&a, &b| left[a].total_cmp(&left[b])).expect("there is a trial");
            for (row, gap) in gaps.iter_mut().enumerate() {
                // Rounding is no distance.
                *gap = Some(gap.min(distances.row(row)[best]))
                    .filter(|&gap| gap > 4e-6 * self.lengths[row])
                    .unwrap_or(0.0);
            }
            chosen.push(candidates[best]);
        }
        Ok(self.as_centres(&chosen))
    }

    fn nearest(&self, centres: &Panel<f64>, scratch: &mut Panel<f32>) -> Vec<Nearest> {
        self.distances(centres, scratch);
        scratch.par_rows_mut().map(|row| Nearest::among(row)).collect()
    }

    /// A point is looked at again only once the centres may have moved by its margin (Hamerly), and
    /// changes the sums only if it moves. An emptied cluster keeps its centre.
    fn lloyd(&self, mut centres: Panel<f64>) -> Run {
        let points = self.lengths.len();
        let k = centres.rows();
        let mut sums = Panel::<f64>::zeros(k, centres.cols());
        let mut sizes = vec![0.0; k];
        let mut owners = vec![k; points];
        let mut margins = vec![0.0f32; points];
        let mut scratch = Panel::default();
        for _ in 0..MAX_ITERATIONS {
            let mut rows: Vec<usize> = (0..points).filter(|&row| margins[row] <= 0.0).collect();
            let found = if 2 * rows.len() > points {
                rows = (0..points).collect();
                self.nearest(&centres, &mut scratch)
            } else {
                let lengths = rows.iter().map(|&row| self.lengths[row]).collect();
                Self { points: self.points.select(&rows), lengths }.nearest(&centres, &mut scratch)
            };
            let mut moved = 0;
            for (row, Nearest { centre: to, distance, second }) in rows.into_iter().zip(found) {
                margins[row] = second.sqrt() - distance.sqrt();
                let from = std::mem::replace(&mut owners[row], to);
                if from != to {
                    moved += 1;
                    for (centre, weight) in [(from, -1.0), (to, 1.0)] {
                        if centre < k {
                            self.points.add_to(row, weight, sums.row_mut(centre));
                            sizes[centre] += weight;
                        }
                    }
                }
            }
            if moved <= points / 5000 {
                break;
            }
            let mut shifts = vec![0.0; k];
            for (centre, size) in sizes.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
                let pairs = centres.row_mut(centre).iter_mut().zip(sums.row(centre));
                let steps = pairs.map(|(mean, sum)| std::mem::replace(mean, sum / size) - *mean);
                shifts[centre] = steps.map(|step| step * step).sum::<f64>().sqrt() as f32;
            }
            let largest = shifts.iter().copied().fold(0.0, f32::max);
            for (margin, &owner) in margins.iter_mut().zip(&owners) {
                *margin -= shifts[owner] + largest;
            }
        }
        let nearest = self.nearest(&centres, &mut scratch);
        let inertia = nearest.iter().map(|nearest| f64::from(nearest.distance)).sum();
        Run { centres, nearest, inertia }
    }
}

impl Nearest {
    /// Distances order as their bits do, and integers are faster to compare.
    fn among(distances: &[f32]) -> Self {
        let [mut first, mut second] = [u64::from(f32::INFINITY.to_bits()) << 32; 2];
        for (centre, distance) in distances.iter().enumerate() {
            let key = u64::from(distance.to_bits()) << 32 | centre as u64;
            (first, second) = (first.min(key), second.min(first.max(key)));
        }
        let [distance, second] = [first, second].map(|key| f32::from_bits((key >> 32) as u32));
        Self { centre: first as u32 as usize, distance, second }
    }
}
