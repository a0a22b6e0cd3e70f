"""`annotate` gives a workbook back whole, by openpyxl's reading and by LibreOffice's."""

import csv
import datetime
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

NEW = ["theme", "theme_name", "strength", "second_theme"]


def rows_of(path, **options):
    return [list(row) for row in openpyxl.load_workbook(path, **options).active.values]


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def save_parts(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, contents in parts.items():
            archive.writestr(name, contents)


@pytest.fixture
def book(texts):
    book = openpyxl.Workbook()
    book.active.title = "Q&A's"
    for row in [("id", "text"), *enumerate(texts)]:
        book.active.append(row)
    return book


@pytest.fixture
def annotated(lsa, book):
    def run():
        book.save("in.xlsx")
        lsa("annotate", "in.xlsx", "-o", "out.xlsx")
        return openpyxl.load_workbook("out.xlsx")

    return run


CASES = {"formula.xlsx": 3, "merged.xlsx": 4, "table.xlsx": 2, "macro.xlsm": 2, "workbook2.xlsx": 2}


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(("name", "first"), CASES.items())
def test_old_cells_stay_and_new_ones_can_be_read(name, first, read_only, lsa, cases):
    lsa("annotate", cases / name, "-o", "out.xlsx")
    before, after = rows_of(cases / name), rows_of("out.xlsx", read_only=read_only)
    assert [row[:first] for row in after] == [row[:first] for row in before]
    assert after[0][first:] == NEW
    assert all(None not in row[first:] and len(row) == first + 4 for row in after)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_shows_the_new_columns(lsa, cases, tmp_path):
    outputs = [f"{name[:-5]}.xlsx" for name in CASES]
    for name, output in zip(CASES, outputs, strict=True):
        lsa("annotate", cases / name, "-o", output)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "csv", *outputs], check=True)
    for output, first in zip(outputs, CASES.values(), strict=True):
        with open(output.replace(".xlsx", ".csv")) as file:
            shown = [row[first + 1] for row in csv.reader(file)]
        assert shown == [row[first + 1] for row in rows_of(output)]


def test_a_table_grows_over_the_columns_that_touch_it(book, annotated):
    sheet = book.active
    sheet.append(["Total", "the doctor"])
    sheet.add_table(Table(displayName="Answers", ref="A1:B50", totalsRowCount=1))
    sheet["C2"], sheet["D1"], sheet["F60"] = "=LEN(B2)", "note", "far below"
    sheet = annotated().active
    table = sheet.tables["Answers"]
    names = [column.name for column in table.tableColumns]
    assert (table.ref, table.autoFilter.ref[:4]) == ("A1:H50", "A1:H")
    assert names == [cell.value for cell in sheet[1]] == ["id", "text", "Column C", "note", *NEW]
    assert (sheet["C2"].value, sheet["F60"].value, sheet["E50"].value) == (
        "=LEN(B2)",
        "far below",
        None,
    )


def test_a_table_that_cannot_grow_is_refused(lsa, book, tmp_path):
    book.active.add_table(Table(displayName="Answers", ref="A1:B49"))
    book.active["D3"] = "a remark beside the table"
    book.save("in.xlsx")
    assert "insert 4 empty columns after column B" in lsa(
        "annotate", "in.xlsx", "-o", "out.xlsx", status=1
    )
    assert not (tmp_path / "out.xlsx").exists()


def test_filters_and_named_ranges_grow(book, annotated):
    book.active.auto_filter.ref = book.active.print_area = "A1:B49"
    for name, cells in [("everything", "$A$1:$B$49"), ("texts", "$B$2:$B$49")]:
        book.defined_names[name] = DefinedName(name, attr_text=f"'Q&A''s'!{cells}")
    out = annotated()
    assert out.active.auto_filter.ref == "A1:F49"
    assert out.active.print_area.endswith("$A$1:$F$49")
    assert out.defined_names["everything"].attr_text.endswith("$A$1:$F$49")
    assert out.defined_names["texts"].attr_text.endswith("$B$2:$B$49")


def test_new_columns_are_visible_and_formats_stay(book, annotated):
    sheet = book.active
    sheet.column_dimensions.group("C", "Z", hidden=True)
    sheet["B1"].font = Font(bold=True)
    sheet["C2"].number_format = sheet["K2"].number_format = "yyyy-mm-dd"
    sheet["C2"].fill = PatternFill("solid", fgColor="FFFF00")
    sheet = annotated().active
    hidden = [(run.min, run.max) for run in sheet.column_dimensions.values() if run.hidden]
    assert hidden == [(7, 26)]
    assert isinstance(sheet["C2"].value, int) and sheet["C2"].fill.fgColor.rgb == "00FFFF00"
    assert sheet["C1"].font.bold and sheet["K2"].number_format == "yyyy-mm-dd"


def test_cells_without_their_places_and_with_a_prefix(lsa, cases):
    parts = parts_of(cases / "formula.xlsx")
    sheet = re.sub(r' r="\w+"', "", parts["xl/worksheets/sheet1.xml"].decode())
    sheet = re.sub(r"<(/?)(\w)", r"<\1x:\2", sheet).replace("xmlns=", "xmlns:x=")
    save_parts("in.xlsx", parts | {"xl/worksheets/sheet1.xml": sheet})
    lsa("annotate", "in.xlsx", "-o", "out.xlsx")
    lsa("annotate", cases / "formula.xlsx", "-o", "expected.xlsx")
    assert rows_of("out.xlsx") == rows_of("expected.xlsx")


def test_the_content_type_and_the_macros_suit_the_extension(lsa, cases, example):
    parts = parts_of(cases / "macro.xlsm")
    kind = "http://schemas.microsoft.com/office/2006/relationships/vbaProject"
    link = f'<Relationship Id="m" Type="{kind}" Target="vbaProject.bin"/></Relationships>'
    links = parts["xl/_rels/workbook.xml.rels"].replace(b"</Relationships>", link.encode())
    save_parts("in.xlsm", parts | {"xl/_rels/workbook.xml.rels": links, "xl/vbaProject.bin": "x"})
    for source in ("in.xlsm", cases / "table.xlsx", example):
        for output in ("out.xlsx", "out.xlsm"):
            lsa("annotate", source, "-o", output)
            after = parts_of(output)
            assert (b"macroEnabled" in after["[Content_Types].xml"]) == (output == "out.xlsm")
            keeps = (source, output) == ("in.xlsm", "out.xlsm")
            assert ("xl/vbaProject.bin" in after) == keeps
            assert (b"vbaProject" in after["xl/_rels/workbook.xml.rels"]) == keeps


def test_a_far_cell_stays_and_makes_no_vast_table(lsa, cases):
    lsa("annotate", cases / "far_cell.xlsx", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [sheet[name].value for name in ("B1", "B2", "XFD1048576")] == ["theme", 1, "x"]
    lsa("annotate", cases / "far_cell.xlsx", "-o", "out.csv")
    table = pd.read_csv("out.csv")
    assert table.size < 20_000 and table.iloc[-1, -5] == "x"


def test_a_column_from_csv_is_typed_as_a_whole(lsa, texts):
    columns = {
        "price": (["1.50", "2", "-0.25", "", "1e-05"], [1.5, 2, -0.25, None, 1e-5]),
        "zip": (["12345", "00501"], ["12345", "00501"]),
        "card": (["7", "1234567890123456"], ["7", "1234567890123456"]),
        "code": (["12", "12E3"], ["12", "12E3"]),
    }
    for name, (written, expected) in columns.items():
        pd.DataFrame({name: written, "text": texts[: len(written)]}).to_csv("in.csv", index=False)
        lsa("annotate", "in.csv", "-o", "out.xlsx")
        assert [row[0] for row in rows_of("out.xlsx")[1:]] == expected

    with open("in.csv", "w") as file:
        file.write(f"price;count;text\n1,50;1.234;{texts[0]}\n2;5;{texts[1]}\n")
    lsa("annotate", "in.csv", "-o", "out.xlsx")
    assert [row[:2] for row in rows_of("out.xlsx")[1:]] == [[1.5, "1.234"], [2, "5"]]


def test_old_dates_and_durations_keep_their_values(lsa, cases):
    lsa("annotate", cases / "old_dates.parquet", "-o", "out.xlsx")
    days = [row[1] for row in rows_of("out.xlsx")[1:4]]
    assert days == ["1850-06-01", "1900-01-15", "2020-01-01"]
    lsa("annotate", cases / "pandas.parquet", "-o", "out.xlsx")
    assert rows_of("out.xlsx")[2][1] == datetime.timedelta(seconds=1)
    lsa("annotate", "out.xlsx", "-o", "out.csv", "--prefix=new_")
    took = pd.to_timedelta(pd.read_csv("out.csv").took)
    assert took.tolist() == pd.read_parquet(cases / "pandas.parquet").took.tolist()
