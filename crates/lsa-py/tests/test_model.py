"""`Model` against the command."""

import json
import mmap
import pickle
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lsa_rs import Model, _options
from sklearn.exceptions import ConvergenceWarning


def rows(printed):
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize("method", ["lsa", "pca", "lpi", "plsi", "none"])
def test_it_writes_the_commands_file_and_gives_its_answers(method, lsa, example, records, tmp_path):
    lsa("fit", example, "-o", "theirs.lsa", "--method", method)
    frame = pd.DataFrame(records)
    for documents, more in [
        (frame, {}),
        (example, {}),
        (frame.text, {"ids": frame.id, "labels": frame.label}),
    ]:
        Model.fit(documents, method=method, **more).save("ours.lsa")
        assert (tmp_path / "ours.lsa").read_bytes() == (tmp_path / "theirs.lsa").read_bytes()

    model = pickle.loads(pickle.dumps(Model.load("theirs.lsa")))
    first = records[0]["id"]
    for got, line in [
        ([model.info()], ["info"]),
        (
            model.search("-rocket", top=3, explain=True),
            ["search", "--top=3", "--explain", "--", "-rocket"],
        ),
        (model.similar(doc=first), ["similar", "--doc", first]),
        (model.cluster(4, by="label"), ["cluster", "--clusters=4", "--by=label"]),
        (model.classify(frame), ["classify", example]),
        (model.keywords(frame, top=2), ["keywords", example, "--top=2"]),
        (model.eval(frame), ["eval", example]),
    ]:
        assert got == rows(lsa(line[0], "theirs.lsa", "--format=jsonl", *line[1:])), line
    vectors = model.transform(frame.text)
    expected = [
        row["vector"] for row in rows(lsa("transform", "theirs.lsa", example, "--format=jsonl"))
    ]
    np.testing.assert_array_equal(
        vectors.toarray() if method == "none" else vectors, np.float32(expected)
    )


def test_the_other_questions(texts, tmp_path):
    model = Model.fit(texts, method="plsi", k=4, ngrams=(1, 2), no_stem=True)
    assert (model.document_vectors.shape, model.term_vectors.shape) == (
        (48, 4),
        (len(model.terms), 4),
    )
    themes = [row["theme"] for row in model.annotate([texts[0], None, texts[1]])]
    assert themes == [
        model.document_vectors[0].argmax() + 1,
        None,
        model.document_vectors[1].argmax() + 1,
    ]
    assert model.similarity("the doctor", "a doctor")[0]["cosine"] == pytest.approx(1)
    assert model.cohesion(["The doctor came. A doctor came."])[0]["mean"] == pytest.approx(1)
    assert [row["query"] for row in model.search(["doctor", "rocket"], top=1)] == ["1", "2"]
    assert (
        len(model.topics()) == 4 and len(model.similar(word=["doctor"], minus="rocket", top=2)) == 2
    )
    assert model.add(["a zebra"]).search("zebra")[0]["id"] == "49"
    assert model.remove(49, 1).add(refit=True).ids == [str(number) for number in range(2, 49)]
    assert Model.fit_words(texts, min_count=1, k=5).info()["method"] == "words"


def test_errors_and_warnings(texts, tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Model.load("nowhere.lsa")
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Model.fit("nowhere.csv")
    with pytest.raises(OSError, match="cannot write"):
        Model.fit(texts).save(tmp_path / "no/m.lsa")
    (tmp_path / "m.lsa").write_text("text")
    with pytest.raises(ValueError, match="not a model"):
        Model.load(tmp_path / "m.lsa")
    for options, part in [
        ({"k": 500}, "at most 48"),
        ({"colour": 1}, "no option `colour`"),
        ({"ids": [1] * 48}, "already used"),
        ({"labels": []}, "equally long"),
    ]:
        with pytest.raises(ValueError, match=part):
            Model.fit(texts, **options)
    with pytest.warns(ConvergenceWarning):
        Model.fit(texts, method="plsi", max_iterations=1)


def test_changes_from_several_threads_all_count(texts):
    model = Model.fit(texts, ids=range(48))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda at: model.add([texts[at]], ids=[f"new-{at}"]), range(40)))
        assert len(model.ids) == 88
        list(pool.map(model.remove, range(40)))
    assert sorted(model.ids) == sorted([*map(str, range(40, 48)), *(f"new-{n}" for n in range(40))])
    assert (
        pickle.loads(pickle.dumps(model)).remove(40, keep_dimensions=True).info()["documents"] == 47
    )


def test_a_loaded_model_survives_its_file_being_overwritten(texts, tmp_path):
    fitted, path = Model.fit(texts), tmp_path / "m.lsa"
    fitted.save(path)
    loaded = Model.load(path)
    path.write_bytes(b"short")
    assert loaded.search("doctor") == fitted.search("doctor")


def test_a_gap_in_numeric_labels_changes_no_label(texts):
    labels = [float(row // 8) for row in range(47)] + [float("nan")]
    model = Model.fit(texts, labels=labels, method="lpi", supervised=True)
    assert model.classify(texts[:1])[0]["label"] == "0"
    assert model.eval(texts[:40], labels=[row // 8 for row in range(40)])[0]["accuracy"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_short_lived_threads_leave_no_memory_behind(texts):
    model = Model.fit(texts)

    def resident_after(threads):
        for _ in range(threads):
            thread = threading.Thread(target=model.transform, args=(["the doctor"],))
            thread.start()
            thread.join()
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    before = resident_after(100)
    assert resident_after(2000) - before < 2000 * 1000


def test_keywords_are_checked(texts):
    for options, part in [
        ({"banana": False}, "no option `banana`"),
        ({"banana": None}, "no option `banana`"),
        ({"stem": False}, "did you mean `no_stem`"),
        ({"no_stem": "no"}, "True or False"),
        ({"language": False}, "not True or False"),
        ({"k": 2.5}, "k=2.5"),
        ({"max_terms": -1}, "whole number"),
        ({"method": "nmf"}, "one of lsa, pca"),
        ({"where": {"text": []}}, "nothing would be read"),
    ]:
        with pytest.raises(TypeError, match=part):
            Model.fit(texts, **options)
    model = Model.fit(texts, k=np.int64(5), no_stem=np.True_, memory="1G", threads=1, seed=None)
    assert (model.info()["k"], model.info()["stemming"]) == (5, False)
    with pytest.raises(ValueError, match="no option `k`"):
        model.search("doctor", k=3)


def test_messages_name_keywords_and_not_flags(texts, example):
    for call, name in [
        (lambda: Model.fit(texts, min_df=40), "`min_df`"),
        (lambda: Model.fit(texts, supervised=True), "`supervised`"),
        (lambda: Model.fit(example, text_field="body"), "`text_field`"),
        (lambda: Model.fit(texts).search("doctor", top=0), "`top`"),
    ]:
        with pytest.raises(ValueError, match=name) as raised:
            call()
        assert " --" not in str(raised.value)
    with pytest.warns(ConvergenceWarning, match="`max_iterations`") as caught:
        Model.fit(texts, method="plsi", max_iterations=1)
    assert caught[0].filename == __file__


def test_an_empty_list_of_labels_allows_no_document(example):
    model = Model.fit(example)
    assert model.search("rocket", label=[]) == []
    assert len(model.search("rocket", label=None)) == 10


@pytest.mark.parametrize(
    "command",
    [
        *("fit", "words", "add", "topics", "search", "similar", "cluster", "classify"),
        *("annotate", "similarity", "keywords", "cohesion", "eval", "report"),
    ],
)
def test_each_option_of_the_command_is_a_typed_keyword(command, lsa, texts):
    flags = re.findall(r"(?m)^ +(?:-\w, )?--?([a-z][\w-]*)", lsa(command, "-h"))
    options = {flag.replace("-", "_") for flag in flags} - {"help", "version", "output", "format"}
    declared = {"classify": "Read"}.get(command, command.title())
    typed = set(getattr(_options, f"{declared}Keywords").__annotations__)
    assert typed - {"no_text"} <= options
    if command in ("fit", "words", "add"):
        assert options - typed == {"ids", "labels"}

    model = Model.fit(texts, labels=[row // 8 for row in range(48)])
    arguments = {"search": ["doctor"], "similarity": texts[:2]}.get(command, [texts])
    if command in ("topics", "similar", "cluster", "eval", "report"):
        arguments = []
    # The first keyword that is left over is named, so every other was taken.
    with pytest.raises(TypeError, match="no option `banana`"):
        unused = set(_options.ReadOptions.__annotations__) if command == "eval" else set()
        keywords = dict.fromkeys(typed - unused)
        getattr(model, {"words": "fit_words"}.get(command, command))(
            *arguments, **keywords, banana=1
        )


def test_search_by_a_vector_and_within_a_list_of_ids(texts):
    model = Model.fit(texts, k=6)
    nearest = model.similar(vector=model.transform(texts[4:5])[0], top=3, full_text=True)
    assert nearest[0]["text"] == texts[4] and nearest[0]["score"] == pytest.approx(1)
    assert [row["id"] for row in nearest[1:]] == [row["id"] for row in model.similar(doc=5, top=2)]
    found = model.similar(doc=[1, 2], unlike=3, where={"id": [2, 7, 9]})
    assert {row["id"] for row in found} == {"7", "9"}
    with pytest.warns(match="no results"):
        assert model.search("rocket", where={"id": []}) == []
    with pytest.raises(ValueError, match="6 finite numbers"):
        model.similar(vector=[1.0])


def test_a_codebook_duplicates_and_the_words_of_groups(example, tmp_path):
    model = Model.fit(example, method="plsi", k=6)
    assert [row["name"] for row in model.codebook(tmp_path / "a.xlsx")] == [
        row["name"] for row in model.topics()
    ]
    (tmp_path / "b.csv").write_text("theme,name\n1,First\n2,First\n3,\n")
    model.codebook(apply=tmp_path / "b.csv")
    assert [row["topic"] for row in model.topics()] == [1, 4, 5, 6]
    assert model.topics()[0]["name"] == "First"
    words = {row["group"]: row["terms"] for row in model.keywords(by="label")}
    assert "orbit" in words["space"]
    copies = Model.fit(["cats purr", "dogs bark", "Cats purr!"], k=2).duplicates()
    assert [row["id"] for row in copies] == ["1", "3"]


def test_sync_follows_a_folder_and_a_table(tmp_path):
    for name, text in {"a": "cats purr", "b": "dogs bark", "c": "cows moo"}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    model = Model.fit(tmp_path)
    (tmp_path / "b.txt").rename(tmp_path / "d.txt")
    assert model.sync(tmp_path).ids == ["a.txt", "c.txt", "d.txt"]
    assert model.sync(["owls hoot", "cats purr", "bees hum"], ids=[7, 8, 9]).ids == ["7", "8", "9"]
    assert model.search("owls", mode="latent")[0]["id"] == "7"
