//! Matrices on their way between processes: three sizes, then offsets, indices and values.

use std::fs;
use std::path::Path;

use anyhow::Result;
use bytemuck::{cast_slice, pod_collect_to_vec};
use lsa_core::Csr;

pub fn write(path: &Path, matrix: &Csr<f32>) -> Result<()> {
    let sizes = [matrix.rows(), matrix.cols(), matrix.nnz()].map(|size| size as u64);
    let offsets = matrix.proper_indptr();
    let parts: [&[u8]; 4] = [
        cast_slice(&sizes),
        cast_slice(&offsets),
        cast_slice(matrix.indices()),
        cast_slice(matrix.data()),
    ];
    Ok(fs::write(path, parts.concat())?)
}

pub fn read(path: &Path) -> Result<Csr<f32>> {
    let bytes = fs::read(path)?;
    let [rows, cols, nnz] =
        bytemuck::pod_read_unaligned::<[u64; 3]>(&bytes[..24]).map(|size| size as usize);
    let (offsets, rest) = bytes[24..].split_at(8 * (rows + 1));
    let (indices, values) = rest.split_at(4 * nnz);
    Ok(Csr::new(
        (rows, cols),
        pod_collect_to_vec(offsets),
        pod_collect_to_vec(indices),
        pod_collect_to_vec(values),
    ))
}
