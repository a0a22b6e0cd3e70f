//! The best positive scores of every row, in one flat array that is updated without branches.

use crate::Hit;

/// Keys that are moved at a time.
const LANES: usize = 8;

pub(crate) struct Lists {
    n: usize,
    /// For each row the highest key, and then its own in falling order; 0 is none.
    keys: Vec<u64>,
    /// Keys for each row.
    width: usize,
    /// The score that each list takes from, side by side for a vectorised test.
    floors: Vec<f32>,
}

/// Positive floats order as their bits do, and ties go to the lower row.
fn key(row: usize, score: f32) -> u64 {
    u64::from(score.to_bits()) << 32 | u64::from(!(row as u32))
}

fn hit(key: u64) -> Hit {
    Hit { row: !(key as u32) as usize, score: f32::from_bits((key >> 32) as u32) }
}

impl Lists {
    pub fn new(rows: usize, n: usize) -> Self {
        let width = 1 + n.next_multiple_of(LANES);
        let mut keys = lsa_sparse::zeroed(rows * width);
        keys.iter_mut().step_by(width).for_each(|first| *first = u64::MAX);
        Self { n, keys, width, floors: vec![f32::MIN_POSITIVE; rows] }
    }

    /// Offers the scores of `row` with the rows from `first` on, to its list and to theirs.
    #[inline(always)]
    pub fn offer_both_ways(&mut self, row: usize, first: usize, scores: &[f32]) {
        const GROUP: usize = 32;
        let (groups, rest) = scores.as_chunks::<GROUP>();
        for (scores, first) in groups.iter().zip((first..).step_by(GROUP)) {
            let own = self.floors[row];
            let floors = &self.floors[first..][..GROUP];
            let mut passing = 0u32;
            for at in 0..GROUP {
                passing |= u32::from((scores[at] >= floors[at]) | (scores[at] >= own)) << at;
            }
            while passing != 0 {
                let at = passing.trailing_zeros() as usize;
                self.offer(row, first + at, scores[at]);
                passing &= passing - 1;
            }
        }
        for (&score, other) in rest.iter().zip(first + groups.len() * GROUP..) {
            self.offer(row, other, score);
        }
    }

    #[inline(always)]
    fn offer(&mut self, row: usize, other: usize, score: f32) {
        for (list, neighbor) in [(row, other), (other, row)] {
            if score >= self.floors[list] {
                let keys = &mut self.keys[list * self.width..][..self.width];
                let new = key(neighbor, score);
                // Each place gets the middle one of its own key, the new one and the one above.
                for first in (0..self.width / LANES).rev().map(|group| group * LANES) {
                    let old: [u64; LANES + 1] = *keys[first..].first_chunk().expect("it is padded");
                    let moved: [u64; LANES] =
                        std::array::from_fn(|at| old[at + 1].max(old[at].min(new)));
                    keys[first + 1..][..LANES].copy_from_slice(&moved);
                }
                self.floors[list] = hit(keys[self.n]).score.max(f32::MIN_POSITIVE);
            }
        }
    }

    /// The neighbours of each row, best first.
    pub fn into_hits(self) -> Vec<Vec<Hit>> {
        let hits = |keys: &[u64]| {
            keys[1..=self.n].iter().take_while(|&&key| key > 0).map(|&key| hit(key)).collect()
        };
        self.keys.chunks(self.width).map(hits).collect()
    }
}
