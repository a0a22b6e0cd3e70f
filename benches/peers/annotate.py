"""The analyst's job in pandas and scikit-learn: themes for a spreadsheet of stories."""

import datetime
import gzip
import itertools
import json
from typing import Any

import pandas as pd
from common import main, timed
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer


def workbook(texts: str, path: str) -> dict[str, Any]:
    """Saves 5,000 stories, with a made-up date and number for each."""
    with gzip.open(texts, "rt", encoding="utf-8") as lines:
        frame = pd.DataFrame(map(json.loads, itertools.islice(lines, 5000)))
    first = datetime.datetime(1987, 2, 26)
    frame = frame[["id", "label", "text"]].assign(
        date=[first + datetime.timedelta(minutes=60 * row) for row in range(len(frame))],
        number=[row / 7 for row in range(len(frame))],
    )
    frame.to_excel(path, index=False)
    return {}


def annotate(path: str, out: str) -> dict[str, Any]:
    """Twelve LDA topics, on all cores."""

    def work() -> None:
        frame = pd.read_excel(path)
        vectorizer = CountVectorizer(stop_words="english", min_df=2)
        counts = vectorizer.fit_transform(frame["text"].fillna(""))
        lda = LatentDirichletAllocation(12, n_jobs=-1, random_state=0)
        mixes = lda.fit_transform(counts)
        words = vectorizer.get_feature_names_out()
        names = [" ".join(words[topic.argsort()[::-1][:4]]) for topic in lda.components_]
        order = mixes.argsort(axis=1)
        frame.assign(
            theme=order[:, -1] + 1,
            theme_name=[names[theme] for theme in order[:, -1]],
            strength=mixes.max(axis=1),
            second_theme=order[:, -2] + 1,
        ).to_excel(out, index=False)

    return {"seconds": timed(work)[0]}


def unchanged(path: str, out: str) -> dict[str, Any]:
    """Whether the output holds the input's cells, with their types."""
    before, after = pd.read_excel(path), pd.read_excel(out)
    return {"same": bool(after[before.columns].equals(before))}


main(workbook, annotate, unchanged)
