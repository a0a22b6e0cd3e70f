//! The methods behind Python's `Model`.

use std::path::PathBuf;

use lsa_io::SheetFormat;
use lsa_rs::request::*;
use lsa_rs::{Document, Error, Model, Vectors};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};
use serde::Serialize;

use super::cells::{Documents, dictionaries};
use super::job::{Job, LARGE, Warned};
use crate::arrays::{csr, panel, texts};
use crate::work::{exception, run};

type Rows<'py> = Warned<Bound<'py, PyList>>;

/// It never changes: `add` and `remove` give a new one.
#[pyclass(frozen, module = "lsa_rs._native")]
pub struct NativeModel(Model);

impl NativeModel {
    /// Asks a question whose answer is rows.
    fn ask<'py, R: Serialize + Send>(
        &self,
        py: Python<'py>,
        job: Job,
        size: usize,
        question: impl FnOnce(Model) -> Result<Vec<R>, Error> + Send,
    ) -> Rows<'py> {
        let (rows, warnings) =
            job.run(py, size, |context| question(self.0.with_context(context)))?;
        Ok((dictionaries(py, &rows)?, warnings))
    }

    fn changed(
        &self,
        py: Python,
        job: Job,
        size: usize,
        change: impl FnOnce(&mut Model) -> Result<(), Error> + Send,
    ) -> Warned<Self> {
        job.run(py, size, |context| {
            let mut model = self.0.with_context(context);
            change(&mut model).map(|()| Self::of(model))
        })
    }

    /// The model outlives the call that made it, so it drops that call's context.
    fn of(model: Model) -> Self {
        Self(model.with_context(Default::default()))
    }

    /// The size of a question that looks at each row once.
    fn rows(&self) -> usize {
        self.0.snapshot().model().info().documents
    }
}

fn refused(result: Result<(), Error>) -> PyResult<()> {
    result.map_err(|error| exception(error.into()))
}

#[pymethods]
impl NativeModel {
    /// Opens the bytes of a model file, for pickle.
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        run(py, bytes.len(), |_| Ok(Self(Model::from_bytes(bytes)?)))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((PyBytes::new(py, &run(py, LARGE, |_| Ok(self.0.to_bytes()?))?),))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf, job: Job) -> Warned<Self> {
        job.run(py, 0, |context| context.open(&path).map(Self::of))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        run(py, LARGE, |_| Ok(self.0.save(path)?))
    }

    #[staticmethod]
    fn fit(py: Python, documents: Documents, mut job: Job) -> Warned<Self> {
        let input = job.input(documents)?;
        let request = job.request()?;
        job.run(py, LARGE, |context| context.fit(input, &request).map(Self::of))
    }

    #[staticmethod]
    fn fit_words(py: Python, text: Documents, mut job: Job) -> Warned<Self> {
        let input = job.input(text)?;
        let request = job.request()?;
        job.run(py, LARGE, |context| context.fit_words(input, &request).map(Self::of))
    }

    fn add(&self, py: Python, documents: Option<Documents>, mut job: Job) -> Warned<Self> {
        let size = documents.as_ref().and_then(Documents::rows_and_size);
        let input = documents.map(|documents| job.input(documents)).transpose()?;
        let request: AddRequest = job.request()?;
        let size = size.filter(|&(rows, _)| !request.refit && self.0.has_room_for(rows));
        self.changed(py, job, size.map_or(LARGE, |size| size.1), |model| match input {
            Some(input) => model.add(input, &request),
            None if request.refit => model.refit(),
            None => Err(Error::usage("give documents to add, or ask for a --refit")),
        })
    }

    fn remove(&self, py: Python, ids: Vec<String>, mut job: Job) -> Warned<Self> {
        let request: RemoveRequest = job.request()?;
        let is_quick = request.keep_dimensions && self.0.has_room_for(ids.len());
        self.changed(py, job, if is_quick { 0 } else { LARGE }, |model| {
            model.remove(&ids, &request)
        })
    }

    fn sync(&self, py: Python, documents: Documents, mut job: Job) -> Warned<Self> {
        let input = job.input(documents)?;
        let request = job.request()?;
        self.changed(py, job, LARGE, |model| model.sync(input, &request).map(drop))
    }

    /// The vectors, dense or as the parts of a sparse matrix.
    fn transform<'py>(
        &self,
        py: Python<'py>,
        documents: Vec<Bound<'py, PyString>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (texts, bytes) = texts(&documents);
        match run(py, bytes, |_| Ok(self.0.transform(&texts)?))?.vectors {
            Vectors::Dense(vectors) => Ok(panel(py, vectors)),
            Vectors::Sparse(rows) => csr(py, rows),
        }
    }

    fn ids(&self, py: Python) -> PyResult<Vec<String>> {
        run(py, 0, |_| Ok(self.0.ids()?))
    }

    fn terms(&self, py: Python) -> PyResult<Vec<&str>> {
        run(py, 0, |_| Ok(self.0.terms()?))
    }

    fn document_vectors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(panel(py, run(py, LARGE, |_| Ok(self.0.vectors(VectorsOf::Documents)?))?))
    }

    fn term_vectors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(panel(py, run(py, LARGE, |_| Ok(self.0.vectors(VectorsOf::Terms)?))?))
    }

    fn info<'py>(&self, py: Python<'py>, job: Job) -> Rows<'py> {
        self.ask(py, job, self.rows(), |model| Ok(vec![model.info()?]))
    }

    fn topics<'py>(&self, py: Python<'py>, mut job: Job) -> Rows<'py> {
        let request: TopicsRequest = job.request()?;
        let groups: GroupRequest = job.request()?;
        refused(groups.validate())?;
        if groups.by.is_none() {
            return self.ask(py, job, LARGE, |model| model.topics(&request));
        }
        refused(request.refuse_for_groups())?;
        self.ask(py, job, LARGE, |model| model.topics_by(&groups))
    }

    fn cluster<'py>(&self, py: Python<'py>, mut job: Job) -> Rows<'py> {
        let request = job.request()?;
        let groups: GroupRequest = job.request()?;
        let summary = job.keywords().flag("summary")?;
        refused(groups.validate())?;
        match (groups.by.is_some(), summary) {
            (true, true) => Err(PyValueError::new_err("give `summary` or `by`, and not both")),
            (true, false) => self.ask(py, job, LARGE, |model| model.cluster_by(&request, &groups)),
            (false, true) => {
                self.ask(py, job, LARGE, |model| Ok(model.cluster(&request)?.clusters))
            }
            (false, false) => {
                self.ask(py, job, LARGE, |model| Ok(model.cluster(&request)?.members))
            }
        }
    }

    fn search<'py>(&self, py: Python<'py>, query: &Bound<PyString>, mut job: Job) -> Rows<'py> {
        let request: SearchRequest = job.request()?;
        let query = query.to_string_lossy();
        // Other searches read too little to gain from threads.
        let may_scan = request.mode == Mode::Latent || Demands::of(&query).is_some();
        let size = if may_scan { self.rows() } else { request.top };
        self.ask(py, job, size, |model| model.search(&query, &request))
    }

    fn search_each<'py>(&self, py: Python<'py>, queries: Documents, mut job: Job) -> Rows<'py> {
        let request = job.request()?;
        let queries = queries.into_input()?;
        self.ask(py, job, LARGE, |model| {
            model.search_each(&queries.into_documents(&Default::default())?, &request)
        })
    }

    fn similar<'py>(&self, py: Python<'py>, mut job: Job) -> Rows<'py> {
        let request = job.request()?;
        let like = job.keywords().texts("doc")?;
        let unlike = job.keywords().texts("unlike")?.unwrap_or_default();
        let plus = job.keywords().texts("word")?.unwrap_or_default();
        let minus = job.keywords().texts("minus")?.unwrap_or_default();
        match like {
            Some(like) if plus.is_empty() && minus.is_empty() => {
                self.ask(py, job, self.rows(), |model| {
                    model.similar_to_all(&like, &unlike, &request)
                })
            }
            Some(_) => Err(PyValueError::new_err("give `doc` or `word`, and not both")),
            None if !unlike.is_empty() => Err(PyValueError::new_err("`unlike` needs a `doc`")),
            None => self.ask(py, job, LARGE, |model| model.similar_words(&plus, &minus, &request)),
        }
    }

    fn similar_to_vector<'py>(&self, py: Python<'py>, vector: Vec<f32>, mut job: Job) -> Rows<'py> {
        let request = job.request()?;
        self.ask(py, job, self.rows(), |model| model.similar_to_vector(&vector, &request))
    }

    fn classify<'py>(&self, py: Python<'py>, documents: Documents, mut job: Job) -> Rows<'py> {
        let input = job.input(documents)?;
        let request = job.request()?;
        self.ask(py, job, LARGE, |model| model.classify(input, &request))
    }

    fn keywords<'py>(&self, py: Python<'py>, texts: Option<Documents>, mut job: Job) -> Rows<'py> {
        let input = texts.map(|texts| job.input(texts)).transpose()?;
        let request = job.request()?;
        let groups: GroupRequest = job.request()?;
        refused(groups.validate())?;
        match (input, groups.by.is_some()) {
            (Some(input), false) => {
                self.ask(py, job, LARGE, |model| model.keywords(input, &request))
            }
            (None, true) => self.ask(py, job, LARGE, |model| model.keywords_by(&groups, &request)),
            _ => Err(PyValueError::new_err("give documents or `by`, and not both")),
        }
    }

    fn duplicates<'py>(&self, py: Python<'py>, job: Job) -> Rows<'py> {
        self.ask(py, job, LARGE, |model| model.duplicates())
    }

    fn codebook<'py>(&self, py: Python<'py>, output: Option<PathBuf>, job: Job) -> Rows<'py> {
        self.ask(py, job, LARGE, |model| match &output {
            Some(path) => model.save_codebook(path),
            None => model.codebook(),
        })
    }

    fn apply_codebook(&self, py: Python, path: PathBuf, job: Job) -> Warned<Self> {
        self.changed(py, job, LARGE, |model| model.apply_codebook(&path))
    }

    fn cohesion<'py>(&self, py: Python<'py>, texts: Documents, mut job: Job) -> Rows<'py> {
        let input = job.input(texts)?;
        let request: CohesionRequest = job.request()?;
        if !request.steps {
            return self.ask(py, job, LARGE, |model| model.cohesion(input, &request));
        }
        self.ask(py, job, LARGE, |model| {
            Ok(model.cohesion(input, &request)?.into_iter().flat_map(|text| text.steps).collect())
        })
    }

    fn similarity<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Bound<PyString>>,
        mut job: Job,
    ) -> Rows<'py> {
        let request: SimilarityRequest = job.request()?;
        let read = job.request()?;
        refused(request.validate(!texts.is_empty()))?;
        // Python's strings are never the names of files.
        let numbered =
            texts.iter().zip(1..).map(|(text, id)| Document::new(id, text.to_string_lossy()));
        let mut texts: Vec<_> = numbered.collect();
        if request.pairs.is_some() {
            let context = lsa_rs::Context::default();
            texts = run(py, LARGE, |_| Ok(context.texts_to_compare(&[], &request, &read)?))?;
        }
        self.ask(py, job, LARGE, |model| model.similarity(&texts, &request))
    }

    fn eval<'py>(&self, py: Python<'py>, test_set: Option<Documents>, mut job: Job) -> Rows<'py> {
        let test_set = test_set.map(|documents| job.input(documents)).transpose()?;
        let request = job.request()?;
        self.ask(py, job, LARGE, |model| model.eval(test_set, &request))
    }

    /// Without an `output`, it gives the table as JSON Lines, since its cells may be any JSON.
    fn annotate(
        &self,
        py: Python,
        table: Documents,
        output: Option<PathBuf>,
        mut job: Job,
    ) -> Warned<Vec<u8>> {
        let input = job.input(table)?;
        let request = job.request()?;
        job.run(py, LARGE, |context| {
            let input = input.read_as_for(self.0.snapshot().model());
            let sheet = context.read_sheet(input, output.as_deref(), &request)?;
            let annotated = self.0.with_context(context).annotate(sheet)?;
            let mut lines = Vec::new();
            if output.is_none() {
                annotated.table.write(&mut lines, SheetFormat::Jsonl, &annotated.added)?;
            }
            Ok(lines)
        })
    }

    fn export(&self, py: Python, what: &str, path: PathBuf) -> PyResult<()> {
        let what = what.parse().map_err(PyValueError::new_err)?;
        run(py, LARGE, |_| Ok(self.0.export(what, &path)?))
    }

    fn report(&self, py: Python, path: Option<PathBuf>, mut job: Job) -> Warned<String> {
        let request = job.request()?;
        job.run(py, LARGE, |context| match path {
            Some(path) => self.0.with_context(context).save_report(&path, &request),
            None => self.0.with_context(context).report(&request),
        })
    }
}
