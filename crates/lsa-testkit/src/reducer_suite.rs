//! What every reducer must do, whatever its method. A reducer joins with one call of [`run`].

use std::error::Error;
use std::fmt::Debug;

use lsa_core::{Csr, CsrView, Reducer};
use lsa_linalg::Panel;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::generate::{Zipf, entries, from_rows, sparse};
use crate::same_on_any_threads;

/// A fitted reducer, or the reason why there is none.
pub type Fitted<R> = Result<R, Box<dyn Error>>;

/// Runs the suite. `fit` takes counts and an explicit number of dimensions, and
/// `empty_vector` says what a document without terms must get.
pub fn run<R>(
    fit: impl Fn(CsrView<f32>, usize) -> Fitted<R> + Sync,
    empty_vector: impl Fn(&R) -> Vec<f32>,
) where
    R: Reducer<f32, Vectors = Panel<f32>>
        + Serialize
        + DeserializeOwned
        + PartialEq
        + Debug
        + Send
        + Sync,
{
    let mut rows = entries(&Zipf::new(2500, 3000, 1).counts::<f32>());
    rows[7].clear();
    rows[9] = rows[8].clone();
    let counts = sparse(3000, rows);
    let (reducer, vectors) = same_on_any_threads(|| {
        let reducer = fit(counts.view(), 11).unwrap();
        let vectors = reducer.transform(counts.view()).unwrap();
        (reducer, vectors)
    });

    assert_eq!((reducer.terms(), reducer.dimensions()), (3000, 11));
    assert_eq!((vectors.rows(), vectors.cols()), (2500, 11));
    assert!(vectors.as_slice().iter().all(|value| value.is_finite()));
    assert_eq!(vectors.row(7), empty_vector(&reducer), "an empty document keeps its row");
    assert_eq!(vectors.row(8), vectors.row(9), "equal documents get equal vectors");
    assert_ne!(vectors.row(8), vectors.row(10));
    for batch in [0..1, 7..8, 1234..1235, 2400..2500, 5..5] {
        let alone = reducer.transform(counts.slice_outer(batch.clone())).unwrap();
        assert_eq!(
            alone.as_slice(),
            &vectors.as_slice()[batch.start * 11..batch.end * 11],
            "rows {batch:?}"
        );
    }

    let config = bincode::config::standard();
    let saved = bincode::serde::encode_to_vec(&reducer, config).unwrap();
    let (loaded, _): (R, _) = bincode::serde::decode_from_slice(&saved, config).unwrap();
    assert!(
        loaded.transform(counts.view()).unwrap() == vectors,
        "a saved reducer gives the same vectors"
    );

    refuses_bad_entries(&fit, &reducer, &counts);
    handles_tiny_matrices(&fit);
}

fn refuses_bad_entries<R: Reducer<f32, Vectors = Panel<f32>> + Debug>(
    fit: impl Fn(CsrView<f32>, usize) -> Fitted<R>,
    reducer: &R,
    counts: &Csr<f32>,
) {
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let mut rows = entries(counts);
        rows[40].push((17, value));
        let bad = sparse(counts.cols(), rows);
        let messages = [
            fit(bad.view(), 3).unwrap_err().to_string(),
            reducer.transform(bad.view()).unwrap_err().to_string(),
        ];
        assert!(
            messages.iter().all(|message| message.contains("row 40, column 17")),
            "{messages:?}"
        );
    }
    let message = reducer.transform(from_rows(&[[1.0, 2.0]]).view()).unwrap_err().to_string();
    assert!(message.contains("2 terms, not 3000"), "{message}");
    assert!(reducer.transform(counts.to_csc().view()).is_err(), "storage by columns is refused");
}

fn handles_tiny_matrices<R: Reducer<f32, Vectors = Panel<f32>> + Debug>(
    fit: impl Fn(CsrView<f32>, usize) -> Fitted<R>,
) {
    let small = Zipf::new(12, 40, 2).counts::<f32>();
    let message = fit(small.view(), 500).unwrap_err().to_string();
    assert!(message.contains("at most"), "the error names the maximum: {message}");
    assert!(fit(small.view(), 0).is_err());
    assert!(fit(Csr::zero((0, 5)).view(), 1).is_err());
    assert!(fit(Csr::zero((5, 5)).view(), 1).is_err());

    // A method may refuse these, but must not panic or give NaN.
    let one_row = from_rows(&[[1.0, 2.0, 3.0]]);
    let one_column = from_rows(&[[1.0], [2.0], [4.0]]);
    for tiny in [one_row, one_column, from_rows(&[[1.0, 2.0]; 30])] {
        if let Ok(reducer) = fit(tiny.view(), 1) {
            assert!(
                reducer
                    .transform(tiny.view())
                    .unwrap()
                    .as_slice()
                    .iter()
                    .all(|value| value.is_finite())
            );
        }
    }
}
