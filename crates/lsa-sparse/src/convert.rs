//! sprs's usual matrices as a [`Csr`].

use sprs::{CsMatViewI, SpIndex};

use lsa_core::{Csr, Error};

/// Copies any sprs matrix, such as a `CsMat<f64>`, whether it is stored by rows or by columns.
pub fn csr_of_sparse<T: Copy + Default, I: SpIndex, P: SpIndex>(
    matrix: CsMatViewI<T, I, P>,
) -> Result<Csr<T>, Error> {
    if matrix.cols() >= u32::MAX as usize {
        return Err(Error::TooWide { columns: matrix.cols() });
    }
    let rows = matrix.to_csr();
    let offsets = rows.proper_indptr().iter().map(|offset| offset.index() as u64).collect();
    let indices = rows.indices().iter().map(|column| column.index() as u32).collect();
    Ok(Csr::new(rows.shape(), offsets, indices, rows.data().to_vec()))
}

#[test]
fn every_form_gives_the_same_matrix() {
    let expected = Csr::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 3.0]);
    let by_rows = sprs::CsMat::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 3.0]);
    for matrix in [by_rows.to_csc(), by_rows] {
        assert_eq!(csr_of_sparse(matrix.view()).unwrap(), expected);
    }
    assert!(csr_of_sparse(sprs::CsMat::<f64>::zero((1, 1 << 32)).view()).is_err());
}
