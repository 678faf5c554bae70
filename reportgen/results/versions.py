"""The versions of what computes the results."""

from importlib.metadata import version

from reportgen import __version__

COMPUTING = ("numba", "numpy", "pandas", "scikit-learn", "scipy")


def library_versions() -> dict[str, str]:
    return {"reportgen": __version__} | {name: version(name) for name in COMPUTING}
