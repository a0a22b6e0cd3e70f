//! `lsa_rs._native`: arrays in, the stages' results out. `python/lsa_rs/_native.pyi` has its types.

mod arrays;
mod model;
mod reducers;
mod vectorizer;
mod weights;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::model::{NativeModel, call, command};
    #[pymodule_export]
    use crate::reducers::{
        affine_map, fit_lpi, fit_plsi, fit_svd, fold_in_plsi, held_out_perplexity,
    };
    #[pymodule_export]
    use crate::vectorizer::Vectorizer;
    #[pymodule_export]
    use crate::weights::{column_totals, inverse_frequencies, ppmi, tfidf};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MODEL: &str = lsa_cli::embed::MODEL;
    #[pymodule_export]
    const DOCUMENTS: &str = lsa_cli::embed::DOCUMENTS;
}
