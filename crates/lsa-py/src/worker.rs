//! What a cluster's worker does with its blocks of rows. Nothing here keeps any state.

use anyhow::Result;
use lsa_core::Csr;
use lsa_linalg::{Magnitude, Panel, multiply};
use lsa_neighbors::{Block, Hit, merge_lists, row_digests};
use lsa_plsi::{Shard, Sums, Task};
use lsa_sparse::check_rows;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrays::{Aligned, Any, Float, Sparse, in_precision, panel, to_panel};
use crate::packed::{pack, unpack};
use crate::work::{exception, run};

/// Checks the entries, and gives their energy and its rounding.
#[pyfunction]
pub fn magnitude<'py>(rows: &Any<'py>, first_row: usize) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, first_row: usize) -> PyResult<Any<'py>> {
        let rows = Sparse::<T>::of(matrix)?;
        let rows = rows.parts()?;
        let found = run(matrix.py(), rows.values.len(), |_| {
            let rows = rows.view()?;
            check_rows(rows, rows.cols()).map_err(|error| error.below(first_row))?;
            Ok(Magnitude::of_slice(rows.data()))
        })?;
        Ok(vec![found.energy, found.rounding].into_pyarray(matrix.py()).into_any())
    }
    in_precision!(rows, typed(rows, first_row))
}

/// `rows·block`, in the precision of `block`.
#[pyfunction]
pub fn product<'py>(rows: &Any<'py>, block: &Any<'py>) -> PyResult<Any<'py>> {
    fn typed<'py, S: Float, T: Float>(matrix: &Any<'py>, block: &Any) -> PyResult<Any<'py>> {
        let rows = Sparse::<S>::of(matrix)?;
        let block = to_panel::<T>(block)?;
        let rows = rows.parts()?;
        let out = run(matrix.py(), rows.values.len(), |_| {
            let rows = rows.view()?;
            anyhow::ensure!(rows.cols() == block.rows(), "the shapes of a product do not fit");
            let mut out = Panel::zeros(rows.rows(), block.cols());
            multiply(rows, block.view(), out.view_mut());
            Ok(out)
        })?;
        Ok(panel(matrix.py(), out))
    }
    fn stored_as<'py, S: Float>(rows: &Any<'py>, block: &Any<'py>) -> PyResult<Any<'py>> {
        match block.getattr("itemsize")?.extract::<usize>()? {
            4 => typed::<S, f32>(rows, block),
            _ => typed::<S, f64>(rows, block),
        }
    }
    in_precision!(rows, stored_as(rows, block))
}

/// The rows in `f32`, and their squared lengths.
fn narrowed(rows: &Any) -> PyResult<(Csr<f32>, Vec<f64>)> {
    fn typed<T: Float>(matrix: &Any) -> PyResult<(Csr<f32>, Vec<f64>)> {
        let rows = Sparse::<T>::of(matrix)?;
        let rows = rows.parts()?.view().map_err(exception)?;
        Ok((rows.map(|value| value.widen() as f32), lsa_lpi::squared_lengths(rows)))
    }
    in_precision!(rows, typed(rows))
}

type Summaries<'py> = (Bound<'py, PyArray1<f64>>, Bound<'py, PyArray1<u64>>);

/// Each row's squared length, and its hash.
#[pyfunction]
pub fn row_summaries<'py>(rows: &Any<'py>) -> PyResult<Summaries<'py>> {
    let py = rows.py();
    let (rows, squares) = narrowed(rows)?;
    Ok((squares.into_pyarray(py), row_digests(rows.view()).into_pyarray(py)))
}

/// Within one block, or between two. Each comes with its first row and the rows to skip.
#[pyfunction]
pub fn neighbors(
    py: Python,
    blocks: Vec<(Any, usize, Aligned<bool>)>,
    count: usize,
) -> PyResult<Vec<Vec<u8>>> {
    let rows = blocks.iter().map(|block| narrowed(&block.0)).collect::<PyResult<Vec<_>>>()?;
    let mut views = Vec::new();
    for ((_, first_row, skipped), (rows, _)) in blocks.iter().zip(&rows) {
        views.push(Block {
            rows: rows.view(),
            first_row: *first_row,
            skipped: skipped.as_slice()?,
        });
    }
    run(py, usize::MAX, |progress| match views[..] {
        [one] => Ok(vec![pack(&one.neighbors(count, &**progress)?)?]),
        [one, other] => one.neighbors_with(other, count, &**progress)?.iter().map(pack).collect(),
        _ => anyhow::bail!("neighbours are found in one block or two"),
    })
}

#[pyfunction]
pub fn merge_neighbors(py: Python, parts: Vec<PyBackedBytes>, count: usize) -> PyResult<Vec<u8>> {
    run(py, usize::MAX, |_| {
        let parts: Result<Vec<Vec<Vec<Hit>>>> = parts.iter().map(|part| unpack(part)).collect();
        pack(&merge_lists(&parts?, count))
    })
}

type State<'py> = [Option<Any<'py>>; 2];

/// The sums of one of PLSI's tasks, and the state after it.
#[pyfunction]
pub fn plsi_step<'py>(
    counts: &Any<'py>,
    by_term: &Any<'py>,
    first_row: usize,
    task: &[u8],
    state: State<'py>,
) -> PyResult<(Vec<u8>, State<'py>)> {
    fn typed<'py, T: Float>(
        matrices: [&Any<'py>; 2],
        first_row: usize,
        task: &[u8],
        mut state: State<'py>,
    ) -> PyResult<(Vec<u8>, State<'py>)> {
        let py = matrices[0].py();
        let task = unpack::<Task<T>>(task).map_err(exception)?;
        let needs = task.needs();
        let mut panels = [Panel::default(), Panel::default()];
        for ((panel, saved), is_read) in panels.iter_mut().zip(&state).zip(needs.reads) {
            if let (Some(saved), true) = (saved, is_read) {
                *panel = to_panel(saved)?;
            }
        }
        let counts = Sparse::<T>::of(matrices[0])?;
        let by_term = Sparse::<T>::of(matrices[1])?;
        let counts = counts.parts()?;
        let by_term = by_term.parts()?;
        let sums = run(py, usize::MAX, |_| {
            let counts = needs.counts.then(|| counts.view()).transpose()?;
            let by_term = needs.by_term.then(|| by_term.view()).transpose()?;
            let mut sums = Sums::default();
            task.run(Shard { first_row, counts, by_term, state: &mut panels }, &mut sums)?;
            pack(&sums)
        })?;
        if let Some(at) = needs.writes {
            state[at] = Some(panel(py, std::mem::take(&mut panels[at])));
        }
        Ok((sums, state))
    }
    in_precision!(counts, typed([counts, by_term], first_row, task, state))
}

/// For counts with the precision of `like`.
#[pyfunction]
pub fn add_plsi_sums(like: &Any, parts: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    fn typed<T: Float>(py: Python, parts: &[PyBackedBytes]) -> PyResult<Vec<u8>> {
        run(py, usize::MAX, |_| {
            let mut sums = Sums::<T>::default();
            parts.iter().try_for_each(|part| unpack(part).map(|part| sums.add(part)))?;
            pack(&sums)
        })
    }
    in_precision!(like, typed(like.py(), &parts))
}
