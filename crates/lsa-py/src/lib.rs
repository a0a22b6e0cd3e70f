//! `lsa_rs._native`: arrays in, the stages' results out. `python/lsa_rs/_native.pyi` has its types.

mod arrays;
mod attributes;
mod census;
mod driver;
mod lpi;
mod model;
mod packed;
mod plsi;
mod svd;
mod vectorizer;
mod weights;
mod work;
mod worker;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::census::add_censuses;
    #[pymodule_export]
    use crate::driver::{drive_lpi, drive_plsi, drive_svd};
    #[pymodule_export]
    use crate::lpi::{fit_lpi, group};
    #[pymodule_export]
    use crate::model::NativeModel;
    #[pymodule_export]
    use crate::plsi::{fit_plsi, fold_in_plsi, held_out_perplexity, log_likelihood};
    #[pymodule_export]
    use crate::svd::{affine_map, fit_svd};
    #[pymodule_export]
    use crate::vectorizer::Vectorizer;
    #[pymodule_export]
    use crate::weights::{column_totals, document_frequencies, inverse_frequencies, ppmi, tfidf};
    #[pymodule_export]
    use crate::worker::{
        add_plsi_sums, magnitude, merge_neighbors, neighbors, plsi_step, product, row_summaries,
    };

    /// The `lsa` command, with its exit status.
    #[pyo3::pyfunction]
    fn command(py: pyo3::Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| lsa_cli::run(arguments))
    }

    #[pymodule_init]
    fn note_importer(_module: &pyo3::Bound<pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        crate::work::IMPORTER.get_or_init(|| std::thread::current().id());
        lsa_io::hush_caught_panics();
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
