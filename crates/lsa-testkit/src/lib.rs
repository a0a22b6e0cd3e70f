//! What the workspace's tests and benchmarks share. It is not published.

pub mod data;
pub mod generate;
pub mod pdf;
pub mod reducer_suite;
pub mod reference;

/// Runs `work` on a pool of this many threads.
pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Asserts that `work` gives exactly the same on 1, 2 and 5 threads, and returns that.
pub fn same_on_any_threads<R: PartialEq + Send>(work: impl Fn() -> R + Sync) -> R {
    let alone = on_threads(1, &work);
    for threads in [2, 5] {
        assert!(
            on_threads(threads, &work) == alone,
            "{threads} threads give another result than 1"
        );
    }
    alone
}

/// Asserts that two lists of numbers differ by at most `tolerance` in each place.
#[track_caller]
pub fn assert_close(got: &[impl Copy + Into<f64>], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len(), "lengths differ");
    for (index, (&got, expected)) in got.iter().zip(expected).enumerate() {
        let got = got.into();
        assert!((got - expected).abs() <= tolerance, "item {index} is {got}, not {expected}");
    }
}
