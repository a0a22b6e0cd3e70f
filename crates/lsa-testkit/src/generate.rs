//! Seeded text and matrices.

use std::collections::BTreeMap;

use fastrand::Rng;
use lsa_core::Csr;
use lsa_linalg::Real;
use lsa_linalg::faer::{Mat, MatRef};
use lsa_sparse::SparseRows;

/// Documents of Zipf-distributed words. Document `d` takes half of its words from theme
/// `d % themes`, which ranks the vocabulary in an order of its own.
#[derive(Clone, Copy, Debug)]
pub struct Zipf {
    /// The number of documents.
    pub documents: usize,
    /// Possible words.
    pub vocabulary: usize,
    /// Tokens in a document, on average.
    pub length: usize,
    /// The number of themes.
    pub themes: usize,
    /// Seeds the draws.
    pub seed: u64,
}

impl Zipf {
    /// With 12 themes and 60 tokens a document.
    pub fn new(documents: usize, vocabulary: usize, seed: u64) -> Self {
        Self { documents, vocabulary, length: 60, themes: 12, seed }
    }

    /// The numbers of each document's words.
    pub fn tokens(self) -> impl Iterator<Item = Vec<usize>> {
        let mut random = Rng::with_seed(self.seed);
        (0..self.documents).map(move |document| {
            let offset = (document % self.themes + 1) * self.vocabulary / (self.themes + 1);
            let length = random.usize(1 + self.length / 4..=1 + self.length * 7 / 4);
            let word = |_| {
                let rank = (self.vocabulary as f64 + 1.0).powf(random.f64()) as usize - 1;
                (rank + if random.bool() { offset } else { 0 }) % self.vocabulary
            };
            (0..length).map(word).collect()
        })
    }

    /// The documents as text.
    pub fn texts(self) -> impl Iterator<Item = String> {
        self.tokens().map(|tokens| tokens.into_iter().map(word).collect::<Vec<_>>().join(" "))
    }

    /// The documents as counts.
    pub fn counts<T: Real>(self) -> Csr<T> {
        sparse(
            self.vocabulary,
            self.tokens().map(|tokens| tokens.into_iter().map(|word| (word, 1.0))),
        )
    }
}

/// A made-up word for each number; the lower, the shorter.
pub fn word(number: usize) -> String {
    let syllable =
        |digit: usize| [b"bdfgklmnprstvz"[digit % 14] as char, b"aeiou"[digit / 14] as char];
    let digits = std::iter::successors(Some(number), |&rest| (rest >= 70).then_some(rest / 70));
    digits.flat_map(|rest| syllable(rest % 70)).chain(['x']).collect()
}

/// The matrix with these `(column, value)` entries in each row. Repeats are added up.
pub fn sparse<T: Real>(
    cols: usize,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = (usize, f64)>>,
) -> Csr<T> {
    let mut matrix = SparseRows::with_capacity(0);
    for row in rows {
        let mut sums = BTreeMap::new();
        row.into_iter().for_each(|(column, value)| *sums.entry(column).or_insert(0.0) += value);
        sums.retain(|_, sum| *sum != 0.0);
        sums.into_iter().for_each(|(column, sum)| matrix.push(column as u32, T::of(sum)));
        matrix.end_row();
    }
    SparseRows::stack(vec![matrix], cols)
}

/// The entries of each row, to change and hand back to [`sparse`].
pub fn entries<T: Real>(matrix: &Csr<T>) -> Vec<Vec<(usize, f64)>> {
    let rows = matrix.outer_iterator();
    rows.map(|row| row.iter().map(|(column, value)| (column, value.widen())).collect()).collect()
}

/// A sparse copy.
pub fn from_dense<T: Real>(matrix: MatRef<f64>) -> Csr<T> {
    sparse(matrix.ncols(), matrix.row_iter().map(|row| row.iter().copied().enumerate()))
}

/// A sparse copy of a table.
pub fn from_rows<T: Real, const N: usize>(rows: &[[f64; N]]) -> Csr<T> {
    sparse(N, rows.iter().map(|row| row.iter().copied().enumerate()))
}

/// Entries from −1 to 1, in about `density` of the places.
pub fn uniform<T: Real>((rows, cols): (usize, usize), density: f64, seed: u64) -> Csr<T> {
    let mut random = Rng::with_seed(seed);
    let mut entry = |_, _| if random.f64() < density { 2.0 * random.f64() - 1.0 } else { 0.0 };
    from_dense(Mat::from_fn(rows, cols, &mut entry).as_ref())
}

/// A dense matrix with these singular values, and random singular vectors.
pub fn with_spectrum((rows, cols): (usize, usize), values: &[f64], seed: u64) -> Mat<f64> {
    let mut random = Rng::with_seed(seed);
    let mut basis =
        |len| Mat::from_fn(len, values.len(), |_, _| random.f64() - 0.5).qr().compute_thin_Q();
    let u = basis(rows);
    let v = basis(cols);
    Mat::from_fn(rows, values.len(), |row, column| u[(row, column)] * values[column])
        * v.transpose()
}

/// `(1 + ln c)·ln(1 + N/df)` with unit rows, by a plain loop.
pub fn tfidf<T: Real>(counts: &Csr<T>) -> Csr<T> {
    let mut df = vec![0.0; counts.cols()];
    counts.indices().iter().for_each(|&column| df[column as usize] += 1.0);
    let weigh = |mut row: Vec<(usize, f64)>| {
        for (column, value) in &mut row {
            *value = (1.0 + value.ln()) * (1.0 + counts.rows() as f64 / df[*column]).ln();
        }
        let length = row.iter().map(|entry| entry.1 * entry.1).sum::<f64>().sqrt();
        row.into_iter().map(move |(column, value)| (column, value / length))
    };
    sparse(counts.cols(), entries(counts).into_iter().map(weigh))
}
