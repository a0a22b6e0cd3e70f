"""The `lsa` command's models."""

from __future__ import annotations

import html
import json
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from ._native import NativeModel
from ._options import Path
from ._texts import as_list, is_missing

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options as o
    from ._matrices import Array, Matrix

#: Strings; a data frame, or columns by name; or the path of anything that the command reads.
Documents: TypeAlias = Iterable[str] | Mapping[str, Iterable[Any]] | Path
Column: TypeAlias = Iterable[Any] | None
Row: TypeAlias = dict[str, Any]
_Table: TypeAlias = list[tuple[str, list[object]]]
_Result = TypeVar("_Result")


class Report:
    """A page that works offline. A notebook shows it inline."""

    def __init__(self, page: str) -> None:
        self.html = page

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:820px;border:0"'
        return f'<iframe title="Report" {frame} srcdoc="{html.escape(self.html)}"></iframe>'


class Model:
    """A fitted pipeline, in the same file as the command's.

    Each method is the command of its name. Keywords are its options (`min_df=2` is `--min-df 2`,
    True gives a bare flag, and a list repeats one), and results are its JSON rows.
    """

    def __init__(self, native: NativeModel) -> None:
        self._native = native
        # Each change builds on the last. Questions need no lock: a native model never changes.
        self._changing = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_changing"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _changing=threading.RLock())

    @classmethod
    def fit(
        cls,
        documents: Documents,
        *,
        ids: Column = None,
        labels: Column = None,
        **options: Unpack[o.FitKeywords],
    ) -> Model:
        """Fits a model of documents, as in `Model.fit(texts, method="plsi", k=12)`."""
        return cls(_warn(NativeModel.fit(_input(documents, ids, labels), options)))

    @classmethod
    def fit_words(cls, documents: Documents, **options: Unpack[o.WordsKeywords]) -> Model:
        """Fits word vectors."""
        return cls(_warn(NativeModel.fit_words(_input(documents), options)))

    @classmethod
    def load(cls, path: Path) -> Model:
        """Loads a saved model. What happens to the file after that does not matter."""
        return cls(_warn(NativeModel.open(path, {})))

    def save(self, path: Path) -> None:
        """If this fails, an earlier file is intact."""
        self._native.save(path)

    def add(
        self,
        documents: Documents | None = None,
        *,
        ids: Column = None,
        labels: Column = None,
        **options: Unpack[o.AddKeywords],
    ) -> Model:
        """Folds documents into this model, and returns it. `refit=True` renews its dimensions."""
        new = None if documents is None else _input(documents, ids, labels)
        with self._changing:
            self._native = _warn(self._native.add(new, options))
        return self

    def remove(
        self, *ids: object, keep_dimensions: bool = False, **options: Unpack[o.JobOptions]
    ) -> Model:
        """Takes documents out of this model, fits it again, and returns it.

        `keep_dimensions=True` skips the fit, so the dimensions still reflect those documents.
        """
        keywords = {"keep_dimensions": keep_dimensions, **options}
        with self._changing:
            self._native = _warn(self._native.remove(_texts(ids), keywords))
        return self

    def sync(
        self,
        documents: Documents,
        *,
        ids: Column = None,
        labels: Column = None,
        **options: Unpack[o.AddKeywords],
    ) -> Model:
        """Makes this model hold just these documents, and returns it.

        Of a folder, only the files that changed are read. It fits again once much has changed.
        """
        source = _input(documents, ids, labels)
        with self._changing:
            self._native = _warn(self._native.sync(source, options))
        return self

    def transform(self, texts: Iterable[str]) -> Matrix:
        """A row for each text; sparse for the method `none`."""
        vectors = self._native.transform(_texts(as_list(texts, "the texts")))
        if not isinstance(vectors, tuple):
            return vectors
        from ._matrices import as_csr

        return as_csr(vectors)

    @property
    def ids(self) -> list[str]:
        """The id of each row of `document_vectors`."""
        return self._native.ids()

    @property
    def terms(self) -> list[str]:
        """The term of each row of `term_vectors`."""
        return self._native.terms()

    @property
    def document_vectors(self) -> Array:
        return self._native.document_vectors()

    @property
    def term_vectors(self) -> Array:
        return self._native.term_vectors()

    def info(self) -> Row:
        """Its options, sizes and convergence."""
        return _warn(self._native.info({}))[0]

    def topics(self, **options: Unpack[o.TopicsKeywords]) -> list[Row]:
        """Each dimension's words and typical documents; or with `by`, its share of each group."""
        return _warn(self._native.topics(options))

    def search(
        self,
        query: str | Iterable[str],
        top: int | None = None,
        **options: Unpack[o.SearchKeywords],
    ) -> list[Row]:
        """For one query; or for several, whose rows have the query's number from 1."""
        keywords = {"top": top, **options}
        if isinstance(query, str):
            return _warn(self._native.search(query, keywords))
        return _warn(self._native.search_each(_input(query), keywords))

    def similar(
        self, *, vector: Iterable[float] | None = None, **options: Unpack[o.SimilarKeywords]
    ) -> list[Row]:
        """As in `similar(doc="17")` or `similar(word=["king", "woman"], minus="man")`.

        `doc` may be several ids, with counter-examples in `unlike`. A `vector` is one row of
        what `transform` gives.
        """
        if vector is not None:
            return _warn(self._native.similar_to_vector(list(map(float, vector)), options))
        return _warn(self._native.similar(options))

    def cluster(
        self, clusters: int | None = None, **options: Unpack[o.ClusterKeywords]
    ) -> list[Row]:
        """Each document's cluster; or with `summary=True`, a row for each cluster."""
        return _warn(self._native.cluster({"clusters": clusters, **options}))

    def classify(
        self, documents: Documents, *, ids: Column = None, **options: Unpack[o.ClassifyKeywords]
    ) -> list[Row]:
        """Labels new documents from the model's labelled ones."""
        return _warn(self._native.classify(_input(documents, ids), options))

    def annotate(
        self,
        documents: Documents,
        output: Path | None = None,
        **options: Unpack[o.AnnotateKeywords],
    ) -> list[Row]:
        """Each row with its theme; or, with `output`, nothing but that file."""
        table = _input(documents, convert=_typed_cell)
        lines = _warn(self._native.annotate(table, _file(output), options))
        rows: list[Row] = json.loads(b"[" + lines.rstrip().replace(b"\n", b",") + b"]")
        # JSON has no dates or durations, so the rows get their own values back.
        for name, column in [] if isinstance(table, str) else table:
            for row, value in zip(rows, column, strict=False):
                if name in row:
                    row[name] = value
        return rows

    def similarity(self, *texts: str, **options: Unpack[o.SimilarityKeywords]) -> list[Row]:
        """The first text against each of the others; or all pairs, with `matrix=True`."""
        return _warn(self._native.similarity(_texts(texts), options))

    def codebook(
        self,
        output: Path | None = None,
        *,
        apply: Path | None = None,
        **options: Unpack[o.JobOptions],
    ) -> list[Row]:
        """The themes as a table to edit, which `output` also gets.

        With `apply`, the model first takes the names in that codebook.
        """
        if apply is not None:
            with self._changing:
                self._native = _warn(self._native.apply_codebook(apply, options))
        return _warn(self._native.codebook(_file(output), options))

    def duplicates(self, **options: Unpack[o.JobOptions]) -> list[Row]:
        """A row for each member of each group of copies and near-copies."""
        return _warn(self._native.duplicates(options))

    def keywords(
        self,
        documents: Documents | None = None,
        *,
        ids: Column = None,
        **options: Unpack[o.KeywordsKeywords],
    ) -> list[Row]:
        """Each text's key terms, against the model's collection; or with `by`, each group's."""
        texts = None if documents is None else _input(documents, ids)
        return _warn(self._native.keywords(texts, options))

    def cohesion(
        self, documents: Documents, *, ids: Column = None, **options: Unpack[o.CohesionKeywords]
    ) -> list[Row]:
        """How each sentence or paragraph of each text follows from the last."""
        return _warn(self._native.cohesion(_input(documents, ids), options))

    def eval(
        self,
        documents: Documents | None = None,
        *,
        labels: Column = None,
        **options: Unpack[o.EvalKeywords],
    ) -> list[Row]:
        """Scores its labels for a test set; or else its clusters, its search or its words."""
        test_set = None if documents is None else _input(documents, None, labels)
        return _warn(self._native.eval(test_set, options))

    def export(self, what: Literal["documents", "terms"], path: Path) -> None:
        """Writes the vectors of its documents or terms, in the format of the path's extension."""
        self._native.export(what, path)

    def report(self, path: Path | None = None, **options: Unpack[o.ReportKeywords]) -> Report:
        """The picture of the model, which is also saved if there is a `path`."""
        return Report(_warn(self._native.report(_file(path), options)))

    def __repr__(self) -> str:
        info = self.info()
        sizes = ", ".join(f"{name}={info[name]}" for name in ("documents", "terms", "k"))
        return f"<lsa_rs.Model {info['method']}: {sizes}>"


def _typed_cell(value: object) -> object:
    if is_missing(value):
        return None
    return value.decode() if isinstance(value, bytes) else value


def _cell(value: object) -> str | None:
    # One gap turns a pandas column of whole numbers into floats.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    typed = _typed_cell(value)
    return None if typed is None else str(typed)


def _input(
    documents: Documents,
    ids: Column = None,
    labels: Column = None,
    convert: Callable[[object], object] = _cell,
) -> str | _Table:
    """A path, or named columns of one length."""
    more = {name: column for name, column in (("id", ids), ("label", labels)) if column is not None}
    if isinstance(documents, str | os.PathLike):
        if more:
            raise ValueError("a file brings its own ids and labels; use id_field or label_field")
        return os.fspath(documents)
    is_table = isinstance(documents, Mapping) or hasattr(documents, "columns")
    table: Any = documents if is_table else {"text": documents}
    columns = {str(name): table[name] for name in getattr(table, "columns", table)} | more
    listed = [
        (name, [convert(value) for value in as_list(column, name)])
        for name, column in columns.items()
    ]
    if len({len(column) for _, column in listed}) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in listed)
        raise ValueError(f"the columns must be equally long, but {lengths}")
    return listed


def _texts(values: Iterable[object]) -> list[str]:
    return [_cell(value) or "" for value in values]


def _file(output: Path | None) -> Path | None:
    """`-` asks for the result itself, as it does of the command."""
    return None if output in ("", "-") else output


def _warn(outcome: tuple[_Result, list[str]]) -> _Result:
    """Raises the warnings of a call at the line that made it, and gives its result."""
    result, messages = outcome
    for message in messages:
        category: type[Warning] = UserWarning
        if "did not converge" in message:
            from sklearn.exceptions import ConvergenceWarning

            category = ConvergenceWarning
        warnings.warn(message, category, stacklevel=3)
    return result
