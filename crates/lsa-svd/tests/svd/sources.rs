//! The same solver on other operators: row blocks, dense matrices, and sources that fail.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lsa_core::{Error, RowBlocks, VisitBlock};
use lsa_linalg::{BlockOperator, DenseOperator};
use lsa_testkit::assert_close;
use lsa_testkit::generate::{Zipf, entries, sparse, tfidf};

use crate::*;

fn in_blocks(matrix: &Csr<f32>) -> Vec<Csr<f32>> {
    entries(matrix).chunks(170).map(|rows| sparse(matrix.cols(), rows.to_vec())).collect()
}

#[test]
fn row_blocks_and_dense_matrices_give_the_same_values() {
    for (rows, cols, center) in [(800, 500, false), (500, 800, true)] {
        let matrix = tfidf(&Zipf::new(rows, cols, 1).counts::<f32>());
        let options = SvdOptions { center, ..exactly(20) };
        let (whole, _) = check(&matrix, &options);

        let (blocks, dense) = (in_blocks(&matrix), dense(&matrix));
        let from_blocks = options.fit::<f32>(&BlockOperator::new(&blocks[..]).unwrap()).unwrap();
        let from_dense = options.fit::<f32>(&DenseOperator::new(dense.as_ref()).unwrap()).unwrap();
        for (svd, report) in [from_blocks, from_dense] {
            assert!(report.converged);
            assert_close(svd.singular_values(), whole.singular_values(), 1e-5);
        }
    }
}

/// Fails once it has shown so many blocks.
struct Failing(Vec<Csr<f32>>, AtomicUsize);

impl RowBlocks for Failing {
    type Value = f32;

    fn shape(&self) -> (usize, usize) {
        self.0.shape()
    }

    fn sweep(&self, visit: &mut VisitBlock<f32>) -> Result<(), Error> {
        self.0.sweep(&mut |block| match self.1.fetch_sub(1, Relaxed) {
            0 => Err(Error::Source("the disk is gone".into())),
            _ => visit(block),
        })
    }
}

#[test]
fn a_source_that_fails_midway_ends_the_fit_with_its_error() {
    let blocks = in_blocks(&Zipf::new(800, 500, 2).counts());
    for blocks_shown in [7, 23, 42] {
        let source = Failing(blocks.clone(), blocks_shown.into());
        match exactly(20).fit::<f32>(&BlockOperator::new(&source).unwrap()) {
            Err(SvdError::Operator(Error::Source(cause))) => {
                assert_eq!(cause.to_string(), "the disk is gone")
            }
            other => panic!("{:?}", other.map(|fitted| fitted.1)),
        }
    }
}

#[test]
fn the_progress_hook_can_cancel() {
    let matrix = Zipf::new(800, 500, 3).counts::<f32>();
    let calls = AtomicUsize::new(0);
    let stop_at_third =
        |_, _, _| if calls.fetch_add(1, Relaxed) < 2 { Ok(()) } else { Err(Error::Cancelled) };
    let result = exactly(20)
        .fit_with_progress::<f32>(&SparseOperator::new(matrix.view()).unwrap(), &stop_at_third);
    assert!(matches!(result, Err(SvdError::Operator(Error::Cancelled))));
    assert_eq!(calls.into_inner(), 3);
}
