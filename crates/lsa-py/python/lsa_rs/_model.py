"""The `lsa` command's models."""

from __future__ import annotations

import html
import json
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._native import DOCUMENTS, MODEL
from ._texts import as_list, is_missing

if TYPE_CHECKING:
    from ._matrices import Array, Matrix

Path: TypeAlias = str | os.PathLike[str]
#: Strings; a data frame, or columns by name; or the path of anything that the command reads.
Documents: TypeAlias = Iterable[str] | Mapping[str, Iterable[Any]] | Path
Column: TypeAlias = Iterable[Any] | None
Row: TypeAlias = dict[str, Any]
_Table: TypeAlias = list[tuple[str, list[object]]]


class Report:
    """A page that works offline. A notebook shows it inline."""

    def __init__(self, page: str) -> None:
        self.html = page

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width:100%;height:820px;border:0"'
        return f'<iframe title="Report" {frame} srcdoc="{html.escape(self.html)}"></iframe>'


class Model:
    """A fitted pipeline, in the same file as the command's.

    Each method is the command of its name. Keywords are its flags (`min_df=2` is `--min-df 2`,
    True gives a bare flag, and a list repeats one), and results are its JSON rows.
    """

    def __init__(self, native: _native.NativeModel) -> None:
        self._native = native
        # Each change builds on the last. Questions need no lock: a native model never changes.
        self._changing = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_changing"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _changing=threading.RLock())

    @classmethod
    def fit(
        cls, documents: Documents, *, ids: Column = None, labels: Column = None, **options: object
    ) -> Model:
        """Fits a model of documents, as in `Model.fit(texts, method="plsi", k=12)`."""
        return cls._make("fit", documents, ids, labels, options)

    @classmethod
    def fit_words(cls, documents: Documents, **options: object) -> Model:
        """Fits word vectors."""
        return cls._make("words", documents, None, None, options)

    @classmethod
    def load(cls, path: Path) -> Model:
        """Loads a saved model. What happens to the file after that does not matter."""
        return cls(_native.NativeModel.open(path))

    def save(self, path: Path) -> None:
        """If this fails, an earlier file is intact."""
        self._native.save(path)

    def add(
        self,
        documents: Documents | None = None,
        *,
        ids: Column = None,
        labels: Column = None,
        **options: object,
    ) -> Model:
        """Folds documents into this model, and returns it. `refit=True` renews its dimensions."""
        paths, table = ([], []) if documents is None else _input(documents, ids, labels)
        with self._changing:
            self._native = _call("add", [MODEL, *paths], options, self, table)[1] or self._native
        return self

    def remove(self, *ids: object, keep_dimensions: bool = False, **options: object) -> Model:
        """Takes documents out of this model, fits it again, and returns it.

        `keep_dimensions=True` skips the fit, so the dimensions still reflect those documents.
        """
        names = [_cell(name) or "" for name in ids]
        flags = {"keep_dimensions": keep_dimensions, **options}
        with self._changing:
            self._native = _call("remove", [MODEL, *names], flags, self, [])[1] or self._native
        return self

    def transform(self, texts: Iterable[str]) -> Matrix:
        """A row for each text; sparse for the method `none`."""
        listed = as_list(texts, "the texts")
        vectors, _ = self._native.transform([_cell(text) or "" for text in listed])
        if not isinstance(vectors, tuple):
            return vectors
        from ._matrices import as_csr

        return as_csr(vectors)

    @property
    def ids(self) -> list[str]:
        """Of the rows of `document_vectors`."""
        return self._native.ids()

    @property
    def terms(self) -> list[str]:
        """Of the rows of `term_vectors`."""
        return self._native.terms()

    @property
    def document_vectors(self) -> Array:
        return self._native.document_vectors()

    @property
    def term_vectors(self) -> Array:
        return self._native.term_vectors()

    def info(self) -> Row:
        return self._ask("info", [], {})[0]

    def topics(self, **options: object) -> list[Row]:
        return self._ask("topics", [], options)

    def search(self, query: str | Iterable[str], top: int = 10, **options: object) -> list[Row]:
        """For one query; or for several, whose rows have the query's number from 1."""
        if isinstance(query, str):
            return self._ask("search", [query], {"top": top, **options})
        return self._ask(
            "search", [], {"top": top, "queries": DOCUMENTS, **options}, _input(query)[1]
        )

    def similar(self, **options: object) -> list[Row]:
        """As in `similar(doc="17")` or `similar(word=["king", "woman"], minus="man")`."""
        return self._ask("similar", [], options)

    def cluster(self, clusters: int | None = None, **options: object) -> list[Row]:
        return self._ask("cluster", [], {"clusters": clusters, **options})

    def classify(self, documents: Documents, *, ids: Column = None, **options: object) -> list[Row]:
        return self._read("classify", documents, options, ids)

    def annotate(
        self, documents: Documents, output: Path | None = None, **options: object
    ) -> list[Row]:
        """Each row with its theme; or, with `output`, nothing but that file."""
        paths, table = _input(documents, convert=_typed_cell)
        flags = {"output": output or "-", **options}
        rows = _rows(_call("annotate", [MODEL, *paths], flags, self, table)[0])
        # JSON has no dates or durations, so the rows get their own values back.
        for name, column in table:
            for row, value in zip(rows, column, strict=False):
                if name in row:
                    row[name] = value
        return rows

    def similarity(self, *texts: str, **options: object) -> list[Row]:
        """The first text against each of the others; or all pairs, with `matrix=True`."""
        if "pairs" in options:
            return self._ask("similarity", list(texts), options)
        return self._read("similarity", texts, options)

    def keywords(self, documents: Documents, *, ids: Column = None, **options: object) -> list[Row]:
        return self._read("keywords", documents, options, ids)

    def cohesion(self, documents: Documents, *, ids: Column = None, **options: object) -> list[Row]:
        return self._read("cohesion", documents, options, ids)

    def eval(
        self, documents: Documents | None = None, *, labels: Column = None, **options: object
    ) -> list[Row]:
        """Scores its labels for a test set; or else its clusters, its search or its words."""
        if documents is None:
            return self._ask("eval", [], options)
        return self._read("eval", documents, options, None, labels)

    def export(self, what: str, path: Path) -> None:
        """Writes the vectors of "documents" or "terms", in the format of the path's extension."""
        _call("export", [MODEL, what], {"output": path}, self, [])

    def report(self, path: Path | None = None, **options: object) -> Report:
        """The picture of the model, which is also saved if there is a `path`."""
        page, _ = _call("report", [MODEL], {"output": path or "-", **options}, self, [])
        if path is not None:
            with open(path, "rb") as file:
                page = file.read()
        return Report(page.decode())

    def __repr__(self) -> str:
        info = self.info()
        sizes = ", ".join(f"{name}={info[name]}" for name in ("documents", "terms", "k"))
        return f"<lsa_rs.Model {info['method']}: {sizes}>"

    @classmethod
    def _make(
        cls,
        command: str,
        documents: Documents,
        ids: Column,
        labels: Column,
        options: Mapping[str, object],
    ) -> Model:
        paths, table = _input(documents, ids, labels)
        native = _call(command, paths, {**options, "output": MODEL}, None, table)[1]
        assert native is not None
        return cls(native)

    def _ask(
        self,
        command: str,
        more: list[str],
        options: Mapping[str, object],
        table: _Table | None = None,
    ) -> list[Row]:
        return _rows(
            _call(command, [MODEL, *more], {**options, "format": "jsonl"}, self, table or [])[0]
        )

    def _read(
        self,
        command: str,
        documents: Documents,
        options: Mapping[str, object],
        ids: Column = None,
        labels: Column = None,
    ) -> list[Row]:
        paths, table = _input(documents, ids, labels)
        return self._ask(command, paths, options, table)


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
) -> tuple[list[str], _Table]:
    """The command's INPUT, and the table that stands behind it."""
    more = {name: column for name, column in (("id", ids), ("label", labels)) if column is not None}
    if isinstance(documents, str | os.PathLike):
        if more:
            raise ValueError("a file brings its own ids and labels; use id_field or label_field")
        return [os.fspath(documents)], []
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
    return [DOCUMENTS], listed


def _flags(name: str, value: object) -> list[str]:
    flag = "-k" if name == "k" else "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, Mapping):
        return [f"{flag}={field}={wanted}" for field, wanted in value.items()]
    if isinstance(value, Sequence) and not isinstance(value, str):
        if name in ("k", "ngrams", "char_ngrams"):
            return [f"{flag}={','.join(map(str, value))}"]
        return [each for item in value for each in _flags(name, item)]
    return [f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"]


def _call(
    command: str,
    arguments: list[str],
    options: Mapping[str, object],
    model: Model | None,
    table: _Table,
) -> tuple[bytes, _native.NativeModel | None]:
    flags = [flag for name, value in options.items() for flag in _flags(name, value)]
    line = [command, *flags, "--", *arguments]
    printed, messages, made = _native.call(line, model._native if model else None, table)
    for message in messages:
        category: type[Warning] = UserWarning
        if "did not converge" in message:
            from sklearn.exceptions import ConvergenceWarning

            category = ConvergenceWarning
        warnings.warn(message, category, stacklevel=4)
    return printed, made


def _rows(printed: bytes) -> list[Row]:
    rows: list[Row] = json.loads(b"[" + printed.rstrip().replace(b"\n", b",") + b"]")
    return rows
