//! The solvers on a cluster's driver. Python objects of `lsa_rs.dask` stand for the rows.

use lsa_core::Error;
use lsa_linalg::faer::{MatMut, MatRef};
use lsa_linalg::{Magnitude, Operator, Panel, Real};
use lsa_neighbors::{GraphOptions, Hit};
use lsa_plsi::{ShardedFit, Shards, Sums, Task};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrays::{Aligned, Any, Float, in_precision, panel, to_panel};
use crate::attributes::Attributes;
use crate::lpi::{LpiRequest, lpi_attributes};
use crate::packed::{pack, unpack};
use crate::plsi::{PlsiRequest, plsi_attributes};
use crate::svd::SvdRequest;
use crate::work::{exception, run_apart};

fn in_python<R>(call: impl FnOnce(Python) -> PyResult<R>) -> Result<R, Error> {
    Python::attach(call).map_err(|raised| Error::Source(raised.into()))
}

struct RemoteMatrix {
    object: Py<PyAny>,
    shape: (usize, usize),
    magnitude: Magnitude,
}

impl RemoteMatrix {
    fn of(matrix: &Any) -> PyResult<Self> {
        let [energy, rounding]: [f64; 2] = matrix.call_method0("magnitude")?.extract()?;
        Ok(Self {
            object: matrix.clone().unbind(),
            shape: matrix.getattr("shape")?.extract()?,
            magnitude: Magnitude { energy, rounding, cancelled: 0.0 },
        })
    }

    fn product<T: Real>(&self, name: &str, x: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        in_python(|py| {
            let x = match size_of::<T>() {
                4 => panel(py, Panel::<f32>::copy_of(x)),
                _ => panel(py, Panel::<f64>::copy_of(x)),
            };
            let found = self.object.bind(py).call_method1(name, (x,))?;
            to_panel::<T>(&found).map(|found| out.copy_from(found.view()))
        })
    }
}

impl Operator for RemoteMatrix {
    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn magnitude(&self) -> Magnitude {
        self.magnitude
    }

    fn mul<T: Real>(&self, x: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        self.product("mul", x, out)
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        // One row that repeats, as for the column means, is sent once.
        self.product("tmul", if y.row_stride() == 0 { y.subrows(0, 1) } else { y }, out)
    }

    fn gram<T: Real>(&self, x: MatRef<T>, out: MatMut<T>, _: &mut Panel<T>) -> Result<(), Error> {
        self.product("gram", x, out)
    }

    fn is_streamed(&self) -> bool {
        true
    }
}

#[pyfunction]
pub fn drive_svd<'py>(matrix: &Any<'py>, request: SvdRequest) -> Attributes<'py> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, request: SvdRequest) -> Attributes<'py> {
        let rows = RemoteMatrix::of(matrix)?;
        // Each product is a round trip, so no fit is cheap enough to solve to rounding.
        let fitted =
            run_apart(matrix.py(), |progress| request.fit::<T>(&rows, usize::MAX, &**progress))?;
        fitted.into_python(matrix.py())
    }
    in_precision!(matrix, typed(matrix, request))
}

#[pyfunction]
pub fn drive_lpi<'py>(matrix: &Any<'py>, request: LpiRequest) -> Attributes<'py> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, request: LpiRequest) -> Attributes<'py> {
        let rows = RemoteMatrix::of(matrix)?;
        let squares: Aligned<f64> = matrix.getattr("squares")?.extract()?;
        let squares = squares.as_slice()?;
        let graph = |options: &GraphOptions| {
            let lists = in_python(|py| {
                let parts = rows.object.bind(py).call_method1("neighbors", (options.neighbors,))?;
                let parts: Vec<PyBackedBytes> = parts.extract()?;
                let lists = parts.iter().map(|part| unpack::<Vec<Vec<Hit>>>(part));
                lists.collect::<anyhow::Result<Vec<_>>>().map_err(exception)
            })?;
            Ok(options.of_lists(&lists.concat()))
        };
        let (lpi, fit) = run_apart(matrix.py(), |progress| {
            let classes = request.classes(squares.len())?;
            Ok(request.settings().fit_by::<T>(
                &rows,
                squares,
                &classes,
                request.seed,
                graph,
                &**progress,
            )?)
        })?;
        lpi_attributes(matrix.py(), lpi.components, fit)
    }
    in_precision!(matrix, typed(matrix, request))
}

struct RemoteShards(Py<PyAny>);

impl<T: Float> Shards<T> for RemoteShards {
    fn run(&self, task: &Task<T>) -> Result<Sums<T>, Error> {
        in_python(|py| {
            let arguments = (pack(task).map_err(exception)?, task.needs().writes.is_some());
            let sums: PyBackedBytes = self.0.bind(py).call_method1("run", arguments)?.extract()?;
            unpack(&sums).map_err(exception)
        })
    }
}

#[pyfunction]
pub fn drive_plsi<'py>(shards: &Any<'py>, request: PlsiRequest) -> Attributes<'py> {
    fn typed<'py, T: Float>(object: &Any<'py>, request: PlsiRequest) -> Attributes<'py> {
        let shards = RemoteShards(object.clone().unbind());
        let ShardedFit { plsi, converged, log_likelihood, tokens } =
            run_apart(object.py(), |progress| {
                request.fit(|options| {
                    options.fit_shards::<T>(&shards, &[options.topics], None, &**progress)
                })
            })?;
        let fitted = plsi_attributes(object.py(), plsi, converged, log_likelihood)?;
        fitted.set_item("tokens", tokens).map(|()| fitted)
    }
    in_precision!(shards, typed(shards, request))
}
