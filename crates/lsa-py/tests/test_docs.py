"""The examples in the manual, run page by page in a folder that holds the example collection."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
# The examples in benchmarks.md need public data, and take an hour.
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/benchmarks.md"})]


def examples(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize(
    ("page", "language"),
    [(page, kind) for page in PAGES for kind in ("sh", "python") if examples(page, kind)],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_examples_run(page, language, example, tmp_path):
    (tmp_path / "docs").mkdir()
    shutil.copy(example, tmp_path / "docs")
    shutil.copy(ROOT / "docs/survey.csv", tmp_path / "docs")
    # Building and installing is what got these tests here.
    script = re.sub(r"(?m)^(cargo|pip) .*", "", examples(page, language))
    (tmp_path / "example").write_text(script)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["sh", "-e", "example"] if language == "sh" else [sys.executable, "example"]
    done = subprocess.run(
        command, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [*PAGES, ROOT / "docs/benchmarks.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^:)#]*)#?([^:)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w ]", "", name).replace(" ", "-") for name in headings]
