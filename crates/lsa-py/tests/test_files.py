"""The command's files in other people's tools, and theirs in the command."""

import datetime
import decimal
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from lsa_rs import Model
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import CountVectorizer


def table(frame):
    return frame.id.tolist(), frame.drop(columns="id").to_numpy()


def lists(frame):
    return frame.id.tolist(), np.array(frame.vector.tolist())


def word2vec(path):
    loaded = KeyedVectors.load_word2vec_format(path)
    return loaded.index_to_key, loaded.vectors


LOADERS = {
    "npy": lambda path: (open(f"{path}.ids").read().splitlines(), np.load(path)),
    "csv": lambda path: table(pd.read_csv(path, dtype={"id": str})),
    "tsv": lambda path: table(pd.read_table(path, dtype={"id": str})),
    "jsonl": lambda path: lists(pd.read_json(path, lines=True, dtype={"id": str})),
    "parquet": lambda path: lists(pd.read_parquet(path)),
    "vec": word2vec,
}


@pytest.mark.parametrize("extension", LOADERS)
def test_vectors_load(extension, lsa, example):
    lsa("fit", example, "-o", "m.lsa")
    model, path = Model.load("m.lsa"), f"out.{extension}"
    for command in (["export", "m.lsa", "documents"], ["transform", "m.lsa", example]):
        lsa(*command, "-o", path)
        ids, vectors = LOADERS[extension](path)
        assert ids == model.ids
        np.testing.assert_allclose(vectors, model.document_vectors, atol=1e-7)


def test_matrices_go_both_ways(lsa, example, texts):
    expected = CountVectorizer().fit_transform(texts)
    for path, load in (("c.npz", sparse.load_npz), ("c.mtx", io.mmread)):
        lsa("counts", example, "-o", path, "--tokenizer=sklearn", "--language=none")
        assert (sparse.csr_matrix(load(path)) != expected).nnz == 0

    def read_back(path):
        lsa("counts", path, "-o", "back.npz", "--min-df=0")
        return sparse.load_npz("back.npz")

    for matrix in (
        expected,
        expected.tocsc().astype(np.float32),
        sparse.coo_array(expected, dtype=np.uint8),
        expected > 0,
    ):
        sparse.save_npz("in.npz", matrix)
        assert (read_back("in.npz") != matrix).nnz == 0
    for zero_based in (True, False):
        dump_svmlight_file(expected, np.zeros(48), "in.svm", zero_based=zero_based, comment="x")
        assert (read_back("in.svm") != expected).nnz == 0


@pytest.fixture
def frame(texts):
    rows = range(len(texts))
    return pd.DataFrame(
        {
            "text": [None, *texts[1:]],
            "when": pd.date_range("2026-01-01 08:30", periods=len(texts), freq="7h"),
            "day": [datetime.date(2026, 1, 1 + row % 28) for row in rows],
            "number": [row / 7 for row in rows],
            "whole": rows,
            "code": [f"00{row}x" for row in rows],
            "flag": [row % 2 == 0 for row in rows],
        }
    )


@pytest.mark.parametrize("source", ["xlsx", "parquet"])
@pytest.mark.parametrize("target", ["xlsx", "parquet"])
def test_annotated_cells_are_the_originals(source, target, lsa, frame):
    getattr(frame, "to_excel" if source == "xlsx" else "to_parquet")(f"in.{source}", index=False)
    lsa("annotate", f"in.{source}", "-o", f"out.{target}")
    got = (pd.read_excel if target == "xlsx" else pd.read_parquet)(f"out.{target}")
    assert list(got.columns) == [*frame.columns, "theme", "theme_name", "strength", "second_theme"]
    assert got.theme.isna().tolist() == frame.text.isna().tolist()
    got, frame = (
        it.assign(day=pd.to_datetime(it.day).astype("datetime64[s]")) for it in (got, frame)
    )
    pd.testing.assert_frame_equal(got[frame.columns], frame, check_dtype=False)


def test_parquet_keeps_columns_of_any_type(lsa, frame):
    frame = frame.assign(
        when=frame.when.dt.tz_localize("Europe/Paris").astype("datetime64[ns, Europe/Paris]"),
        tags=[["a", "b"]] * 48,
        price=[decimal.Decimal("1.50")] * 48,
        kind=pd.Categorical(["x", "y"] * 24),
    )
    frame.to_parquet("in.parquet", row_group_size=20, compression="zstd")
    lsa("annotate", "in.parquet", "-o", "out.parquet")
    before, after = pd.read_parquet("in.parquet"), pd.read_parquet("out.parquet")
    pd.testing.assert_frame_equal(after[frame.columns], before)
    lsa("annotate", "in.parquet", "-o", "out.jsonl")
    first = json.loads(open("out.jsonl").readline())
    assert (first["when"], first["tags"], first["price"]) == (
        "2026-01-01 07:30:00",
        ["a", "b"],
        1.5,
    )


def test_a_workbook_keeps_its_formulas_formats_and_other_sheets(lsa, texts):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Q&A")
    sheet.append(["Survey"])
    sheet.append(["Text", "share", "double"])
    for row, text in enumerate(texts, 3):
        sheet.append([text, 0.25, f"=2*B{row}"])
        sheet.cell(row, 2).number_format = sheet.cell(row, 5).number_format = "0%"
    book.save("in.xlsx")
    lsa("annotate", "in.xlsx", "-o", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    sheet = book["Q&A"]
    assert (book.sheetnames, sheet["A1"].value, sheet["D2"].value) == (
        ["Sheet", "Q&A"],
        "Survey",
        "theme",
    )
    assert (sheet["B3"].number_format, sheet["C3"].value) == ("0%", "=2*B3")
    assert isinstance(sheet["D50"].value, int) and isinstance(sheet["E50"].value, str)
