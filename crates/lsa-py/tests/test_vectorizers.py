"""The vectorizers against scikit-learn's."""

import pickle

import lsa_rs
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import text as theirs

ODD = [
    "Naïve CAFÉ straße İstanbul ΟΔΟΣ ﬁn x² ½ a_b __ 3.14 don't",
    "आधुनिक मानक हिन्दी 北京大学 がっこう мой",
    "tabs\tand\n\nbreaks \x1c nul\x00led  e\u0301 ",
    "",
]
OPTIONS = [
    {},
    {"stop_words": "english", "ngram_range": (1, 3), "min_df": 2},
    {"stop_words": ["the", "A"], "ngram_range": (2, 2), "lowercase": False, "max_df": 0.5},
    {"strip_accents": "unicode", "binary": True, "dtype": np.float32},
    {"strip_accents": "ascii", "min_df": 0.01, "max_df": 20},
    {"analyzer": "char", "ngram_range": (1, 3)},
    {"analyzer": "char_wb", "ngram_range": (4, 5), "strip_accents": "unicode"},
    {"token_pattern": r"(?u)\b\w+\b"},
    {"token_pattern": r"\w{3,}", "ngram_range": (1, 2)},
    {"token_pattern": r"(?<![a-z])([a-z]{2})\w*", "stop_words": ["th"], "ngram_range": (1, 2)},
    {"tokenizer": str.split, "token_pattern": None, "preprocessor": str.upper},
    {"analyzer": str.split},
    {"vocabulary": ["the", "zebra", "doctor"]},
    {"vocabulary": {"a patient": 1, "the patient": 0}, "ngram_range": (1, 2)},
]


def assert_same(name, options, texts, new):
    ours, peer = getattr(lsa_rs, name)(**options), getattr(theirs, name)(**options)
    for step in (lambda it: it.fit_transform(texts), lambda it: it.transform(new)):
        got, expected = step(ours), step(peer)
        assert ours.vocabulary_ == peer.vocabulary_
        assert (type(got), got.dtype, got.shape) == (type(expected), expected.dtype, expected.shape)
        assert abs(got - expected).max() <= (1e-6 if got.dtype == np.float32 else 1e-12)
    return ours, peer


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", ["CountVectorizer", "TfidfVectorizer"])
def test_options(name, options, texts):
    is_cut_in_python = options.get("tokenizer") or callable(options.get("analyzer"))
    odd = [text.replace("\0", "") for text in ODD] if is_cut_in_python else ODD
    ours, peer = assert_same(name, options, texts[:40] + odd, texts[40:] + odd)
    assert list(ours.get_feature_names_out()) == list(peer.get_feature_names_out())
    copy = pickle.loads(pickle.dumps(ours))
    assert (copy.transform(texts) != ours.transform(texts)).nnz == 0
    assert clone(ours).get_params().keys() <= peer.get_params().keys()


@pytest.mark.parametrize(
    "options",
    [{"norm": "l1", "sublinear_tf": True}, {"norm": None, "smooth_idf": False}, {"use_idf": False}],
)
def test_weightings(options, texts):
    ours, peer = assert_same("TfidfVectorizer", options, texts, ["the the doctor", "zzz"])
    assert hasattr(ours, "idf_") == hasattr(peer, "idf_")
    np.testing.assert_allclose(getattr(ours, "idf_", 1), getattr(peer, "idf_", 1))
    fractions = np.random.default_rng(0).random((5, 4)) * 3
    got, expected = (
        it.TfidfTransformer(**options).fit_transform(fractions) for it in (lsa_rs, theirs)
    )
    np.testing.assert_allclose(got.toarray(), expected.toarray())


@pytest.mark.parametrize("binary", [False, True])
def test_max_features_keeps_the_most_frequent(binary, texts):
    options = {"max_features": 30, "ngram_range": (1, 2), "binary": binary}
    got, expected = (it.CountVectorizer(**options).fit_transform(texts) for it in (lsa_rs, theirs))
    assert sorted(got.sum(axis=0).A1) == sorted(expected.sum(axis=0).A1)


@pytest.mark.parametrize(
    "name",
    ["20news", "reuters", "multilingual/udhr", "multilingual/de-news", "multilingual/zh-news"],
)
def test_public_collections(name, public):
    texts = public(name)
    assert_same("CountVectorizer", {}, texts, texts[:50])
    for options in OPTIONS[1:9]:
        assert_same("TfidfVectorizer", options, texts[:300], texts[300:400])


def test_any_iterable_of_strings(texts):
    expected = lsa_rs.CountVectorizer().fit_transform(texts)
    for given in (
        iter(texts),
        pd.Series(texts),
        np.array(texts),
        [text.encode() for text in texts],
    ):
        assert (lsa_rs.CountVectorizer().fit_transform(given) != expected).nnz == 0
    assert lsa_rs.CountVectorizer().fit(["half \ud800 pair"]).vocabulary_ == {"half": 0, "pair": 1}
    vectorizer = lsa_rs.CountVectorizer().fit(["bb aa"])
    assert vectorizer.inverse_transform(vectorizer.transform(["bb"]))[0].tolist() == ["bb"]
    assert vectorizer.transform([]).shape == (0, 2)


@pytest.mark.parametrize(
    ("options", "documents", "part"),
    [
        ({}, "one string", "one string"),
        ({}, pd.Series(["a b", None]), "document 1"),
        ({}, pd.DataFrame({"text": ["ab"]}), "one dimension"),
        ({}, ["a", ""], "no words"),
        ({"min_df": 5}, ["ab"], "lower the minimum"),
        ({"min_df": 1.5}, ["ab"], "min_df"),
        ({"ngram_range": (3, 2)}, ["ab"], "shortest first"),
        ({"stop_words": "german"}, ["ab"], "german"),
    ],
)
def test_errors(options, documents, part):
    with pytest.raises(ValueError, match=part):
        lsa_rs.TfidfVectorizer(**options).fit(documents)


def test_other_parameters_and_no_fit_are_errors():
    with pytest.raises(TypeError):
        lsa_rs.CountVectorizer(input="filename")
    with pytest.raises(NotFittedError):
        lsa_rs.TfidfVectorizer().transform(["ab"])
