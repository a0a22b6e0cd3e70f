"""The keywords of `Model`'s methods. Each is the command's option of that name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]


class OptionError(TypeError, ValueError):
    """A keyword is unknown, or its value is not of the kind that it takes."""


class JobOptions(TypedDict, total=False):
    seed: int | None
    memory: int | str | None
    temp_dir: Path | None
    threads: int | None
    quiet: bool


class SvdOptions(TypedDict, total=False):
    energy: float | None
    sigma_power: float | None


class LpiOptions(TypedDict, total=False):
    supervised: bool
    neighbors: int | None
    edge_weight: Literal["cosine", "heat", "binary"] | None
    graph: Literal["exact", "approximate"] | None
    solver: Literal["regression", "direct"] | None
    span: int | None
    ridge: float | None


class PlsiOptions(TypedDict, total=False):
    background: float | None
    term_prior: float | None
    document_prior: float | None
    temper: float | Literal["auto"] | None
    held_out: float | None
    starts: int | None
    warm_start: Path | None
    max_iterations: int | None
    plain_em: bool


class MethodOptions(SvdOptions, LpiOptions, PlsiOptions, total=False):
    method: str | None
    k: int | Sequence[int] | Literal["auto"] | None
    tolerance: float | None
    thorough: bool
    codebook: Path | None


class TextOptions(TypedDict, total=False):
    language: str | None
    stop_words: Path | None
    no_stem: bool
    numbers: Literal["keep", "drop"] | None
    tokenizer: Literal["prose", "unicode", "sklearn", "whitespace"] | None
    token_pattern: str | None
    ngrams: int | tuple[int, int] | str | None
    char_ngrams: int | tuple[int, int] | str | None
    strip_accents: bool
    vocabulary: Path | None
    phrases: bool
    passages: int | None


class TermOptions(TypedDict, total=False):
    min_df: int | float | str | None
    max_df: int | float | str | None
    max_terms: int | None
    weighting: str | None
    log_base: float | None
    k1: float | None
    b: float | None


class FitOptions(MethodOptions, TextOptions, TermOptions, total=False):
    keep_field: str | Iterable[str] | None
    no_text: bool


class WindowOptions(TypedDict, total=False):
    window: int | None
    decay: Literal["flat", "linear", "harmonic"] | None
    side: Literal["both", "left", "right"] | None
    subsample: float | None
    min_count: int | None
    max_contexts: int | None
    shift: float | None
    smoothing: float | None


class WordsOptions(WindowOptions, TextOptions, TermOptions, total=False):
    k: int | None
    sigma_power: float | None
    context_weight: float | None
    tolerance: float | None


class HitsOptions(TypedDict, total=False):
    where: Mapping[str, object] | str | Iterable[str] | None
    date_order: Literal["dmy", "mdy"] | None
    per_document: int | None
    full_text: bool


class SearchOptions(HitsOptions, total=False):
    mode: Literal["blend", "latent", "lexical"] | None
    label: str | Iterable[str] | None
    explain: bool


class SimilarOptions(HitsOptions, total=False):
    top: int | None


class JudgementOptions(TypedDict, total=False):
    queries: Path | None
    qrels: Path | None


class ClusterOptions(TypedDict, total=False):
    clusters: int | None
    restarts: int | None


class EvalOptions(JudgementOptions, ClusterOptions, total=False):
    pairs: Path | Iterable[Path] | None
    analogies: Path | Iterable[Path] | None
    mode: Literal["blend", "latent", "lexical"] | None
    top: int | None


class ReportOptions(TypedDict, total=False):
    title: str | None
    sample: int | None
    full_text: bool
    clusters: int | None


class MatrixOptions(TypedDict, total=False):
    terms: Path | None
    transpose: bool
    first_term: int | None


class ReadOptions(MatrixOptions, total=False):
    text_field: str | Iterable[str] | None
    id_field: str | None
    label_field: str | None
    where: Mapping[str, object] | str | Iterable[str] | None
    per: str | None
    sheet: str | None
    no_header: bool
    skip_bad: bool
    input_format: str | None
    encoding: str | None


class KeywordsOptions(TypedDict, total=False):
    top: int | None
    related: bool


class CohesionOptions(TypedDict, total=False):
    unit: Literal["sentence", "paragraph"] | None
    steps: bool


class SimilarityOptions(TypedDict, total=False):
    matrix: bool
    pairs: Path | None
    literal: bool


class TopicsOptions(TypedDict, total=False):
    top: int | None
    documents: int | None
    relevance: float | None
    first: int | None


class GroupOptions(TypedDict, total=False):
    by: str | None
    bin: Literal["day", "week", "month", "quarter", "year", "decade", "value"] | None
    date_order: Literal["dmy", "mdy"] | None


class LabelOptions(TypedDict, total=False):
    min_confidence: float | None


class AnnotateOptions(LabelOptions, ClusterOptions, total=False):
    prefix: str | None


class AddOptions(TypedDict, total=False):
    refit: bool


class FitKeywords(FitOptions, ReadOptions, JobOptions, total=False):
    pass


class WordsKeywords(WordsOptions, ReadOptions, JobOptions, total=False):
    pass


class AddKeywords(AddOptions, ReadOptions, JobOptions, total=False):
    pass


class ReadKeywords(ReadOptions, JobOptions, total=False):
    pass


class ClassifyKeywords(LabelOptions, ReadOptions, JobOptions, total=False):
    pass


class TopicsKeywords(TopicsOptions, GroupOptions, JobOptions, total=False):
    pass


class SearchKeywords(SearchOptions, JobOptions, total=False):
    pass


class SimilarKeywords(SimilarOptions, JobOptions, total=False):
    doc: str | int | Iterable[str | int] | None
    unlike: str | int | Iterable[str | int] | None
    word: str | Iterable[str] | None
    minus: str | Iterable[str] | None


class ClusterKeywords(GroupOptions, JobOptions, total=False):
    restarts: int | None
    summary: bool


class AnnotateKeywords(AnnotateOptions, ReadOptions, JobOptions, total=False):
    pass


class SimilarityKeywords(SimilarityOptions, ReadOptions, JobOptions, total=False):
    pass


class KeywordsKeywords(KeywordsOptions, GroupOptions, ReadOptions, JobOptions, total=False):
    pass


class CohesionKeywords(CohesionOptions, ReadOptions, JobOptions, total=False):
    pass


class EvalKeywords(EvalOptions, ReadOptions, JobOptions, total=False):
    pass


class ReportKeywords(ReportOptions, JobOptions, total=False):
    pass
