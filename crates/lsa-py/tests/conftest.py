import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def example():
    return ROOT / "docs/example.jsonl"


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).with_name("cases")


@pytest.fixture(scope="session")
def records(example):
    return [json.loads(line) for line in example.read_text().splitlines()]


@pytest.fixture(scope="session")
def texts(records):
    return [record["text"] for record in records]


@pytest.fixture(scope="session")
def themed():
    """1,200 generated texts on four themes, and the theme of each."""
    random = np.random.default_rng(0)
    chances = 1 / np.arange(1, 801)
    themes = np.arange(1200) % 4

    def text(theme):
        ranks = random.choice(800, 60, p=chances / chances.sum())
        return " ".join(f"w{rank}" + (f"t{theme}" if rank % 3 == 2 else "") for rank in ranks)

    return [text(theme) for theme in themes], themes


@pytest.fixture(scope="session")
def public():
    """Gives the texts of a public collection."""
    if "LSA_DATA" not in os.environ:
        pytest.skip("needs LSA_DATA")

    def read(name):
        with gzip.open(Path(os.environ["LSA_DATA"], name, "docs.jsonl.gz"), "rt") as lines:
            return [json.loads(line)["text"] for line in lines]

    return read


@pytest.fixture
def lsa(tmp_path, monkeypatch):
    """Runs the installed command in an empty folder, which is also the test's."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        """Gives the output; or the messages, if it is meant to fail."""
        command = [Path(sys.executable).with_name("lsa"), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run
