"""`annotate` gives Parquet, CSV and folders back whole, and results survive pandas."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lsa_rs import Model

NEW = ["theme", "theme_name", "strength", "second_theme"]


@pytest.mark.parametrize("name", ["pandas.parquet", "metadata.parquet", "old_dates.parquet"])
def test_parquet_keeps_its_types_and_notes(name, lsa, cases):
    lsa("annotate", cases / name, "-o", "out.parquet")
    before, after = pq.read_table(cases / name), pq.read_table("out.parquet")
    assert after.column_names == before.column_names + NEW
    assert after.select(before.column_names).equals(before, check_metadata=True)
    frame = pd.read_parquet("out.parquet").drop(columns=NEW)
    pd.testing.assert_frame_equal(frame, pd.read_parquet(cases / name))


def test_a_folder_of_parts_is_one_table(lsa, texts):
    took = pd.to_timedelta(range(48), unit="s")
    frame = pd.DataFrame({"text": texts, "took": took, "lang": ["en", "fr/be"] * 24})
    frame.to_parquet("parts", partition_cols=["lang"], index=False)
    pq.write_table(pq.read_table("parts/lang=en").slice(0, 0), "parts/lang=en/empty.parquet")
    Path("parts/_SUCCESS").touch()
    lsa("annotate", "parts", "-o", "out.parquet")
    after = pd.read_parquet("out.parquet")
    expected = pd.read_parquet("parts").astype({"lang": "str"})
    pd.testing.assert_frame_equal(after.drop(columns=NEW), expected)
    assert after.theme.notna().all()

    Path("parts/lang=en/empty.parquet").write_bytes(b"PAR1 cut short")
    assert "empty.parquet" in lsa("annotate", "parts", "-o", "out.parquet", status=1)


def test_sparks_own_schema_lists_the_new_columns(lsa, texts):
    key = b"org.apache.spark.sql.parquet.row.metadata"
    schema = {"type": "struct", "fields": [{"name": "text", "type": "string"}]}
    table = pa.table({"text": texts}, metadata={key: json.dumps(schema)})
    pq.write_table(table, "in.parquet")
    lsa("annotate", "in.parquet", "-o", "out.parquet")
    fields = json.loads(pq.read_metadata("out.parquet").metadata[key])["fields"]
    assert [field["name"] for field in fields] == ["text", *NEW]


def test_a_folder_of_tables_and_texts_keeps_every_column(lsa, texts):
    Path("in").mkdir()
    pd.DataFrame({"text": texts[:24], "stars": 3}).to_csv("in/a.csv", index=False)
    pd.DataFrame({"shop": "x", "text": texts[24:47]}).to_excel("in/b.xlsx", index=False)
    Path("in/c.txt").write_text(texts[47])
    lsa("annotate", "in", "-o", "out.csv")
    after = pd.read_csv("out.csv")
    assert list(after.columns) == ["id", "label", "text", "stars", "shop", *NEW]
    assert after.text.tolist() == texts
    assert after.id[[0, 24, 47]].tolist() == ["a.csv:1", "b.xlsx:1", "c.txt"]
    assert (after.stars.count(), after.shop.count()) == (24, 23)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("delimiter", "encoding"),
    [(",", "utf-8-sig"), (";", "cp1252"), ("|", "utf-8"), ("\t", "utf-16")],
)
def test_csv_keeps_its_spelling(delimiter, encoding, end, lsa, texts):
    rows = [["note", "text"], *([f"café{end}crème", text] for text in texts)]
    rows[1][0], rows[2][0], rows[3][0] = "+44 20 7946 0000", "@crew thanks (again)", "- a point"

    def spelled(rows):
        out = io.StringIO()
        csv.writer(out, delimiter=delimiter, lineterminator=end).writerows(rows)
        return out.getvalue().encode(encoding)

    Path("in.csv").write_bytes(spelled(rows))
    flags = ["--encoding=windows-1252"] if encoding == "cp1252" else []
    lsa("annotate", "in.csv", "-o", "out.csv", *flags)
    after = Path("out.csv").read_bytes()
    assert after.startswith(spelled([rows[0] + NEW]))
    lines = io.StringIO(after.decode(encoding), newline="")
    assert [row[:2] for row in csv.reader(lines, delimiter=delimiter)] == rows


def test_nothing_that_is_written_can_run(lsa, texts):
    formulas = ["=1+1", "+1+1", "@SUM(A1, A2)", "- 1+cmd|' /C calc'!A0"]
    escaped = [" ".join(f"\x1b[31m{word}" for word in text.split()) for text in texts[:4]]
    pd.DataFrame({"note": formulas, "text": escaped}).to_csv("in.csv", index=False)
    lsa("annotate", "in.csv", "-o", "out.csv", "--tokenizer=whitespace")
    after = pd.read_csv("out.csv")
    assert after.note.tolist() == ["'" + formula for formula in formulas]
    assert after.theme_name.str.contains("[31m", regex=False).all()
    assert not after.theme_name.str.contains("\x1b").any()


def test_pandas_reads_every_row_of_tsv_with_quotes(lsa, texts):
    quoted = [f'"{text}' for text in texts]
    pd.DataFrame({"text": quoted}).to_json("in.jsonl", orient="records", lines=True)
    printed = lsa("search", "in.jsonl", "doctor", "--top=48", "--mode=latent")
    assert sorted(pd.read_table(io.StringIO(printed)).excerpt) == sorted(quoted)


def test_a_data_frame_comes_back_with_its_types(texts, tmp_path):
    frame = pd.DataFrame(
        {
            "text": texts,
            "whole": range(48),
            "share": 0.5,
            "flag": True,
            "when": pd.date_range("2026-01-01", periods=48, freq="h", unit="us"),
        }
    )
    model = Model.fit(frame, method="plsi", k=6)
    model.annotate(frame, tmp_path / "out.parquet")
    for after in (pd.DataFrame(model.annotate(frame)), pd.read_parquet(tmp_path / "out.parquet")):
        pd.testing.assert_frame_equal(after.drop(columns=NEW), frame)
