//! Other libraries' usual matrices as a [`Csr`].

use faer::MatRef;
use sprs::{CsMatViewI, SpIndex};

use crate::{Csr, Error, Real, build_rows};

/// Copies any sprs matrix, such as a `CsMat<f64>`, whether it is stored by rows or by columns.
pub fn csr_of_sparse<T: Copy + Default, I: SpIndex, P: SpIndex>(
    matrix: CsMatViewI<T, I, P>,
) -> Result<Csr<T>, Error> {
    check_width(matrix.cols())?;
    let rows = matrix.to_csr();
    let offsets = rows.proper_indptr().iter().map(|offset| offset.index() as u64).collect();
    let indices = rows.indices().iter().map(|column| column.index() as u32).collect();
    Ok(Csr::new(rows.shape(), offsets, indices, rows.data().to_vec()))
}

/// The entries of a faer matrix that are not zero. [`DenseOperator`](crate::DenseOperator) needs no copy.
pub fn csr_of_dense<T: Real>(matrix: MatRef<T>) -> Result<Csr<T>, Error> {
    check_width(matrix.ncols())?;
    Ok(build_rows(matrix.shape(), |row, out| {
        let entries = matrix.row(row).iter().zip(0..).filter(|entry| entry.0.widen() != 0.0);
        entries.for_each(|(&value, column)| out.push(column, value));
    }))
}

fn check_width(columns: usize) -> Result<(), Error> {
    if columns < u32::MAX as usize { Ok(()) } else { Err(Error::TooWide { columns }) }
}

#[test]
fn every_form_gives_the_same_matrix() {
    let expected = Csr::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 3.0]);
    let by_rows = sprs::CsMat::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 3.0]);
    for matrix in [by_rows.to_csc(), by_rows] {
        assert_eq!(csr_of_sparse(matrix.view()).unwrap(), expected);
    }
    let dense = faer::mat![[1.0, 0.0, 2.0], [0.0, 3.0, 0.0]];
    assert_eq!(csr_of_dense(dense.as_ref()).unwrap(), expected);
    assert!(csr_of_sparse(sprs::CsMat::<f64>::zero((1, 1 << 32)).view()).is_err());
}
