//! Each request, from the keywords that have the names of its fields.

use lsa_rs::request::*;
use pyo3::PyResult;

use super::keywords::Keywords;

pub trait FromKeywords: Sized {
    fn take(keywords: &mut Keywords) -> PyResult<Self>;
}

impl FromKeywords for FitRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            keep_field: keywords.texts("keep_field")?.unwrap_or_default(),
            no_text: keywords.flag("no_text")?,
            method: FromKeywords::take(keywords)?,
            text: FromKeywords::take(keywords)?,
            terms: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for WordsRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            k: keywords.count("k")?,
            sigma_power: keywords.number("sigma_power")?,
            context_weight: keywords.number("context_weight")?,
            tolerance: keywords.number("tolerance")?,
            window: FromKeywords::take(keywords)?,
            text: FromKeywords::take(keywords)?,
            terms: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for MethodRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            method: keywords.parsed("method")?,
            k: keywords.sizes("k", parse_k)?,
            tolerance: keywords.number("tolerance")?,
            thorough: keywords.flag("thorough")?,
            codebook: keywords.path("codebook")?,
            svd: FromKeywords::take(keywords)?,
            lpi: FromKeywords::take(keywords)?,
            plsi: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for SvdRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            energy: keywords.number("energy")?,
            sigma_power: keywords.number("sigma_power")?,
        })
    }
}

impl FromKeywords for LpiRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            supervised: keywords.flag("supervised")?,
            groups: None,
            neighbors: keywords.count("neighbors")?,
            edge_weight: keywords.parsed("edge_weight")?,
            graph: keywords.parsed("graph")?,
            solver: keywords.parsed("solver")?,
            span: keywords.count("span")?,
            ridge: keywords.number("ridge")?,
        })
    }
}

impl FromKeywords for PlsiRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            background: keywords.number("background")?,
            term_prior: keywords.number("term_prior")?,
            document_prior: keywords.number("document_prior")?,
            temper: keywords.parsed_by("temper", parse_temper)?,
            held_out: keywords.number("held_out")?,
            starts: keywords.count("starts")?,
            warm_start: keywords.path("warm_start")?,
            max_iterations: keywords.count("max_iterations")?,
            plain_em: keywords.flag("plain_em")?,
        })
    }
}

impl FromKeywords for SearchRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            mode: keywords.parsed("mode")?.unwrap_or(Self::default().mode),
            top: keywords.count("top")?.unwrap_or(Self::default().top),
            label: keywords.texts("label")?,
            explain: keywords.flag("explain")?,
            hits: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for SimilarRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            top: keywords.count("top")?.unwrap_or(Self::default().top),
            hits: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for HitsRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            conditions: keywords.filters("where")?,
            date_order: keywords.parsed("date_order")?,
            per_document: keywords.count("per_document")?,
            full_text: keywords.flag("full_text")?,
        })
    }
}

impl FromKeywords for Judgements {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self { queries: keywords.path("queries")?, qrels: keywords.path("qrels")? })
    }
}

impl FromKeywords for EvalRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            pairs: keywords.paths("pairs")?,
            analogies: keywords.paths("analogies")?,
            mode: keywords.parsed("mode")?,
            top: keywords.count("top")?,
            judgements: FromKeywords::take(keywords)?,
            clustering: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for ReportRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            title: keywords.parsed("title")?,
            sample: keywords.count("sample")?,
            full_text: keywords.flag("full_text")?,
            clusters: keywords.count("clusters")?,
        })
    }
}

impl FromKeywords for ReadRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            text_field: keywords.texts("text_field")?.unwrap_or_default(),
            id_field: keywords.parsed("id_field")?,
            label_field: keywords.parsed("label_field")?,
            filters: keywords.filters_for_reading("where")?,
            per: keywords.parsed("per")?,
            sheet: keywords.parsed("sheet")?,
            no_header: keywords.flag("no_header")?,
            skip_bad: keywords.flag("skip_bad")?,
            input_format: keywords.parsed("input_format")?,
            encoding: keywords.parsed("encoding")?,
            matrix: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for MatrixRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            labels: keywords.path("labels")?,
            terms: keywords.path("terms")?,
            ids: keywords.path("ids")?,
            transpose: keywords.flag("transpose")?,
            first_term: keywords.count("first_term")?,
        })
    }
}

impl FromKeywords for TermRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            min_df: keywords.parsed("min_df")?,
            max_df: keywords.parsed("max_df")?,
            max_terms: keywords.count("max_terms")?,
            weighting: keywords.parsed("weighting")?,
            log_base: keywords.number("log_base")?,
            k1: keywords.number("k1")?,
            b: keywords.number("b")?,
        })
    }
}

impl FromKeywords for TextRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            language: keywords.parsed("language")?,
            stop_words: keywords.path("stop_words")?,
            no_stem: keywords.flag("no_stem")?,
            numbers: keywords.parsed("numbers")?,
            tokenizer: keywords.parsed("tokenizer")?,
            token_pattern: keywords.parsed("token_pattern")?,
            ngrams: keywords.sizes("ngrams", str::parse)?,
            char_ngrams: keywords.sizes("char_ngrams", str::parse)?,
            strip_accents: keywords.flag("strip_accents")?,
            vocabulary: keywords.path("vocabulary")?,
            phrases: keywords.flag("phrases")?,
            passages: keywords.count("passages")?,
        })
    }
}

impl FromKeywords for KeywordsRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            top: keywords.count("top")?.unwrap_or(Self::default().top),
            related: keywords.flag("related")?,
        })
    }
}

impl FromKeywords for CohesionRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            unit: keywords.parsed("unit")?.unwrap_or(Self::default().unit),
            steps: keywords.flag("steps")?,
        })
    }
}

impl FromKeywords for SimilarityRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            matrix: keywords.flag("matrix")?,
            pairs: keywords.path("pairs")?,
            literal: keywords.flag("literal")?,
        })
    }
}

impl FromKeywords for TopicsRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            top: keywords.count("top")?.unwrap_or(Self::default().top),
            documents: keywords.count("documents")?.unwrap_or(Self::default().documents),
            relevance: keywords.number("relevance")?,
            first: keywords.count("first")?,
        })
    }
}

impl FromKeywords for ClusterRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self { clusters: keywords.count("clusters")?, restarts: keywords.count("restarts")? })
    }
}

impl FromKeywords for GroupRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            by: keywords.parsed("by")?,
            bin: keywords.parsed("bin")?,
            date_order: keywords.parsed("date_order")?,
        })
    }
}

impl FromKeywords for LabelRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self { min_confidence: keywords.number("min_confidence")? })
    }
}

impl FromKeywords for AnnotateRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            prefix: keywords.parsed("prefix")?.unwrap_or_default(),
            labels: FromKeywords::take(keywords)?,
            clustering: FromKeywords::take(keywords)?,
        })
    }
}

impl FromKeywords for AddRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self { refit: keywords.flag("refit")? })
    }
}

impl FromKeywords for RemoveRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self { keep_dimensions: keywords.flag("keep_dimensions")? })
    }
}

impl FromKeywords for WindowRequest {
    fn take(keywords: &mut Keywords) -> PyResult<Self> {
        Ok(Self {
            window: keywords.count("window")?,
            decay: keywords.parsed("decay")?,
            side: keywords.parsed("side")?,
            subsample: keywords.number("subsample")?,
            min_count: keywords.count("min_count")?,
            max_contexts: keywords.count("max_contexts")?,
            shift: keywords.number("shift")?,
            smoothing: keywords.number("smoothing")?,
        })
    }
}
