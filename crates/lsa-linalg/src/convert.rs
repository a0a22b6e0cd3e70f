use faer::MatRef;

use crate::Real;
use lsa_core::{Csr, Error};
use lsa_sparse::build_rows;

/// The entries of a faer matrix that are not zero. [`DenseOperator`](crate::DenseOperator) needs no copy.
pub fn csr_of_dense<T: Real>(matrix: MatRef<T>) -> Result<Csr<T>, Error> {
    if matrix.ncols() >= u32::MAX as usize {
        return Err(Error::TooWide { columns: matrix.ncols() });
    }
    Ok(build_rows(matrix.shape(), |row, out| {
        let entries = matrix.row(row).iter().zip(0..).filter(|entry| entry.0.widen() != 0.0);
        entries.for_each(|(&value, column)| out.push(column, value));
    }))
}

#[test]
fn zeros_are_left_out() {
    let expected = Csr::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 3.0]);
    let dense = faer::mat![[1.0, 0.0, 2.0], [0.0, 3.0, 0.0]];
    assert_eq!(csr_of_dense(dense.as_ref()).unwrap(), expected);
}
