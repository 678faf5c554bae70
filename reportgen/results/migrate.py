"""Brings saved results of an earlier format up to the present one."""

from copy import deepcopy
from typing import Any

from reportgen.data.limits import MAX_CLASSES, MAX_FEATURES, MAX_ROWS, affordable_rows
from reportgen.spec import FIXABLE, Study, shape_of

# These needed the table. The rest of format 1's findings are decided again from its measurements.
OF_TABLE = (
    *("class_imbalance", "rare_classes", "duplicate_rows", "small_table", "wide_table", "constant_features"),
    *("class_separation", "possible_leak"),
)
# What format 1 did unasked.
FIRST_DEFAULTS = {
    "class_weight": "none",
    "group": False,
    "missing": [],
    "search": "narrow",
    "laplacian_scale": "plain",
}


def from_format_1(saved: dict[str, Any]) -> dict[str, Any]:
    saved = deepcopy(saved)
    settings = saved["settings"]
    fixed = [key for key in FIXABLE if settings.get(key) != Study.model_fields[key].default]
    settings |= FIRST_DEFAULTS | {"fixed": fixed, "keep": _could_be_copies(saved["datasets"])}
    for dataset in saved["datasets"]:
        if sum(dataset["exploration"]["class_counts"]) > affordable_rows(MAX_FEATURES, MAX_CLASSES):
            settings["sample"] = settings["sample"] or MAX_ROWS  # it studied every row of a large table
        for fit in dataset["fits"]:
            fit |= shape_of(fit["kernel"], settings["degree"], settings["coef0"])
        for search in (tuning := dataset["tuning"] or {}).get("searches", ()):
            factors = tuning["gamma_factors"] if len(search["grid"][0]) > 1 else [1.0]
            search |= {"Cs": tuning["Cs"], "gamma_factors": factors}
            search |= shape_of(search["kernel"], settings["degree"], settings["coef0"])
    saved["findings"] = [
        {"score_without": None, **one} if one["kind"] == "possible_leak" else one
        for one in saved["findings"]
        if one["kind"] in OF_TABLE
    ]
    return saved | {"format": 2, "migrated": True}


def _could_be_copies(datasets: list[dict[str, Any]]) -> list[str]:
    """Features that might now be left out as copies of the label. Filled cells can hide such a copy."""
    left_out = {column["column"] for dataset in datasets for column in dataset["origin"]["dropped_columns"]}
    return [
        feature["name"]
        for dataset in datasets
        for feature in dataset["exploration"]["features"]
        if (feature["separation"] > 0.999 or feature["missing"]) and feature["name"] not in left_out
    ]
