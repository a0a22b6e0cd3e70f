"""Latent semantic analysis in Rust: scikit-learn's estimators, and the `lsa` command's models."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from ._decomposition import PCA, TruncatedSVD
    from ._lpi import LPI
    from ._model import Model, Report
    from ._plsi import PLSI
    from ._vectorizers import CountVectorizer, TfidfVectorizer
    from ._weights import PPMITransformer, TfidfTransformer

__version__ = VERSION
__all__ = [
    "LPI",
    "PCA",
    "PLSI",
    "CountVectorizer",
    "Model",
    "PPMITransformer",
    "Report",
    "TfidfTransformer",
    "TfidfVectorizer",
    "TruncatedSVD",
]

_MODULES = {
    "_decomposition": ("PCA", "TruncatedSVD"),
    "_lpi": ("LPI",),
    "_model": ("Model", "Report"),
    "_plsi": ("PLSI",),
    "_vectorizers": ("CountVectorizer", "TfidfVectorizer"),
    "_weights": ("PPMITransformer", "TfidfTransformer"),
}


def __getattr__(name: str) -> object:
    # On first use, so that the command does not wait a second for scikit-learn.
    for module, names in _MODULES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f".{module}", __name__), name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
