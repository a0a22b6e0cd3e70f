"""Search and changes one call at a time, from Python, beside tantivy and numpy."""

import tempfile
import warnings
from collections.abc import Callable
from typing import Any

import lsa_rs
import numpy as np
import tantivy
from common import main, read_texts, timed

GROUPS = 100
#: A job, our milliseconds, the peer, and its milliseconds.
Race = tuple[str, float, str, float | None]


def enlarged(texts: list[str], times: int) -> list[str]:
    """The texts, and then mixes of the front of one with the back of another."""
    words = [text.split(" ") for text in texts]
    mixes = (
        " ".join(front[: len(front) // 2] + back[len(back) // 2 :])
        for copy in range(1, times)
        for front, back in zip(words, words[7919 * copy :] + words[: 7919 * copy], strict=True)
    )
    return [*texts, *mixes]


def milliseconds(calls: int, *jobs: Callable[[int], object]) -> list[float]:
    """The mean time of each job's calls, in the best of three rounds. The jobs take turns."""

    def round_of(job: Callable[[int], object]) -> float:
        return timed(lambda: [job(call) is None for call in range(calls)])[0]

    rounds = [[round_of(job) for job in jobs] for _ in range(3)]
    return [1e3 * min(seconds) / calls for seconds in zip(*rounds, strict=True)]


class Tantivy:
    """One segment with stems, stop words and stored text, and without positions."""

    def __init__(self, texts: list[str], folder: str) -> None:
        fields = tantivy.SchemaBuilder()
        fields.add_text_field("id", stored=True, tokenizer_name="raw")
        fields.add_text_field("group", stored=True, tokenizer_name="raw", index_option="basic")
        fields.add_text_field("text", stored=True, tokenizer_name="words", index_option="freq")
        self.schema = fields.build()
        self.index = tantivy.Index(self.schema, path=folder)
        words = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        words = words.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.stopword("english"))
        words = words.filter(tantivy.Filter.stemmer("english"))
        self.index.register_tokenizer("words", words.build())
        self.writer = self.index.writer(2_000_000_000, 1)
        for row, text in enumerate(texts):
            self.writer.add_document(tantivy.Document(id=f"{row}", group=group(row), text=text))
        self.commit()

    def commit(self) -> None:
        self.writer.commit()
        self.index.reload()
        self.searcher = self.index.searcher()

    def search(self, words: str, group: str | None = None) -> list[object]:
        query = self.index.parse_query(words, ["text"])
        if group is not None:
            member = tantivy.Query.term_query(self.schema, "group", group, "basic")
            query = tantivy.Query.boolean_query(
                [(tantivy.Occur.Must, query), (tantivy.Occur.Must, member)]
            )
        hits = self.searcher.search(query, 10, count=False).hits
        return [self.searcher.doc(address).to_dict() for _, address in hits]

    def add(self, name: str, text: str) -> None:
        self.writer.add_document(tantivy.Document(id=name, group=group(0), text=text))
        self.commit()

    def remove(self, name: str) -> None:
        self.writer.delete_documents_by_term("id", name)
        self.commit()


def group(row: int) -> str:
    return f"g{row % GROUPS}"


def searches(model: lsa_rs.Model, peer: Tantivy, queries: list[str]) -> list[Race]:
    def ours(mode: Any, is_filtered: bool) -> Callable[[int], object]:  # noqa: ANN401
        if is_filtered:
            return lambda call: model.search(queries[call], mode=mode, where={"group": group(call)})
        return lambda call: model.search(queries[call], mode=mode)

    lexical, theirs, few, their_few, blend, blend_few = milliseconds(
        len(queries),
        ours("lexical", False),
        lambda call: peer.search(queries[call]),
        ours("lexical", True),
        lambda call: peer.search(queries[call], group(call)),
        ours("blend", False),
        ours("blend", True),
    )

    vectors = model.document_vectors
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    points = model.transform(queries)

    def exact(call: int) -> Any:  # noqa: ANN401
        cosines = vectors @ points[call]
        best = np.argpartition(cosines, -10)[-10:]
        return np.sort(cosines[best])[::-1] / max(float(np.linalg.norm(points[call])), 1e-30)

    calls = min(len(queries), 200)
    latent, latent_few, product = milliseconds(
        calls, ours("latent", False), ours("latent", True), exact
    )
    for call in range(calls):
        scores = [hit["score"] for hit in model.search(queries[call], mode="latent")]
        if scores and not np.allclose(scores, exact(call), atol=1e-5):
            raise SystemExit(f"the best ten differ for {queries[call]!r}")
    return [
        ("Lexical", lexical, "tantivy", theirs),
        ("Lexical, filtered to 1%", few, "tantivy", their_few),
        ("Latent", latent, "numpy", product),
        ("Latent, filtered to 1%", latent_few, "", None),
        ("Blend", blend, "", None),
        ("Blend, filtered to 1%", blend_few, "", None),
    ]


def changes(model: lsa_rs.Model, peer: Tantivy, texts: list[str], queries: list[str]) -> list[Race]:
    def mean(job: Callable[[int], object], calls: int) -> float:
        return 1e3 * timed(lambda: [job(call) is None for call in range(calls)])[0] / calls

    def text(call: int) -> str:
        return texts[call * 101 % len(texts)]

    first = mean(lambda call: model.add([text(call)]), 1)
    add = mean(lambda call: model.add([text(call)], ids=[f"new {call}"]), 1000)
    remove = mean(lambda call: model.remove(f"{call * 13}", keep_dimensions=True), 1000)
    their_add = mean(lambda call: peer.add(f"new {call}", text(call)), 100)
    their_remove = mean(lambda call: peer.remove(f"{call * 13}"), 100)
    lexical, theirs, blend = milliseconds(
        len(queries),
        lambda call: model.search(queries[call], mode="lexical"),
        lambda call: peer.search(queries[call]),
        lambda call: model.search(queries[call]),
    )
    return [
        ("The first change", first, "", None),
        ("Add one", add, "tantivy, with a commit", their_add),
        ("Remove one", remove, "tantivy, with a commit", their_remove),
        ("Lexical, after the changes", lexical, "tantivy", theirs),
        ("Blend, after the changes", blend, "", None),
        ("Working the changes in", mean(lambda _: model.info(), 1), "", None),
    ]


def races(path: str, queries_path: str, times: str) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    texts = enlarged(read_texts(path), int(times))
    queries = [query.lower() for query in read_texts(queries_path) if query]
    rows = range(len(texts))
    table = {"id": list(map(str, rows)), "group": list(map(group, rows)), "text": texts}
    model = lsa_rs.Model.fit(table, keep_field="group", k=300)
    with tempfile.TemporaryDirectory() as folder:
        peer = Tantivy(texts, folder)
        found = searches(model, peer, queries) + changes(model, peer, texts, queries)
    return {"documents": len(texts), "races": found}


if __name__ == "__main__":
    main(races)
