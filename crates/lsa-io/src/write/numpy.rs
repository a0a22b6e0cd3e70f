//! numpy's .npy, and scipy's .npz.

use std::io::{self, Write};

use lsa_core::{CsrView, RowBlocks};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::matrix_market::sweep;

/// Version 1.0, padded so that the data is aligned.
fn write_header(out: &mut impl Write, kind: &str, shape: &[usize]) -> io::Result<()> {
    let shape: String = shape.iter().map(|side| format!("{side},")).collect();
    let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}");
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")
}

/// Writes vectors of one length as the rows of a `float32` array.
pub fn write_npy(out: &mut impl Write, vectors: &[&[f32]]) -> io::Result<()> {
    write_header(out, "<f4", &[vectors.len(), vectors.first().map_or(0, |first| first.len())])?;
    vectors.iter().try_for_each(|vector| out.write_all(bytemuck::cast_slice(vector)))
}

/// Writes what `scipy.sparse.load_npz` reads as a CSR matrix: of integers, if all entries are whole.
pub fn write_npz(
    out: &mut impl Write,
    matrix: &(impl RowBlocks<Value = f64> + ?Sized),
) -> io::Result<()> {
    let mut offsets = vec![0i64];
    let mut is_whole = true;
    sweep(matrix, |block| {
        is_whole &= block.data().iter().all(|&value| value == value as i64 as f64);
        let start = offsets[offsets.len() - 1];
        offsets.extend(block.proper_indptr()[1..].iter().map(|&end| start + end as i64));
        Ok(())
    })?;
    let (rows, cols) = matrix.shape();
    let nnz = offsets[offsets.len() - 1] as usize;
    let mut archive = ZipWriter::new_stream(out);
    let options = SimpleFileOptions::default().compression_level(Some(1)).large_file(true);
    let mut member =
        |name: &str, kind, shape: &[usize], write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            archive.start_file(format!("{name}.npy"), options)?;
            write_header(&mut archive, kind, shape)?;
            write(&mut archive)
        };
    let each_block = |out: &mut dyn Write, bytes: &dyn Fn(CsrView<f64>) -> Vec<u8>| {
        sweep(matrix, |block| out.write_all(&bytes(block)))
    };
    let value =
        |&value: &f64| if is_whole { (value as i64).to_le_bytes() } else { value.to_le_bytes() };
    member("format", "|S3", &[], &|out| out.write_all(b"csr"))?;
    member("shape", "<i8", &[2], &|out| {
        out.write_all(bytemuck::bytes_of(&[rows as i64, cols as i64]))
    })?;
    member("indptr", "<i8", &[rows + 1], &|out| out.write_all(bytemuck::cast_slice(&offsets)))?;
    member("indices", if cols <= i32::MAX as usize { "<i4" } else { "<u4" }, &[nnz], &|out| {
        each_block(out, &|block| bytemuck::cast_slice(block.indices()).to_vec())
    })?;
    member("data", if is_whole { "<i8" } else { "<f8" }, &[nnz], &|out| {
        each_block(out, &|block| block.data().iter().flat_map(value).collect())
    })?;
    Ok(archive.finish().map(drop)?)
}
