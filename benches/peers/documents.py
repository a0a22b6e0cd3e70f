"""The text of a folder of PDF and Word files, by pypdf and python-docx."""

import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import docx
import pypdf
from common import main, timed


def characters(path: Path) -> int:
    """The length of one file's text."""
    if path.suffix == ".pdf":
        return sum(len(page.extract_text()) for page in pypdf.PdfReader(path).pages)
    return sum(len(paragraph.text) for paragraph in docx.Document(str(path)).paragraphs)


def read(folder: str) -> dict[str, Any]:
    """Reads each file, with a process for each thread."""
    with ProcessPoolExecutor(int(os.environ["OMP_NUM_THREADS"])) as pool:
        files = sorted(Path(folder).iterdir())
        return {"seconds": timed(lambda: sum(pool.map(characters, files, chunksize=8)))[0]}


if __name__ == "__main__":
    main(read)
