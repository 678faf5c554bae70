"""What `verify` needs and says: where the data are, and whether the numbers stand."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from glob import escape
from pathlib import Path
from typing import Any

from reportgen.data.dataset import Dataset, GivenOrigin, Origin
from reportgen.data.packed import record_of
from reportgen.data.sources import Source, as_sources, fingerprint, is_builtin
from reportgen.errors import InputError
from reportgen.output.alerts import WARNINGS
from reportgen.output.differences import (
    differences,
    drop_untied_curves,
    without_own_solver,
    without_unsteady,
)
from reportgen.results.migrate import OF_TABLE
from reportgen.results.saved import Results, builtin_name, settings_digest

MOST_LISTED = 25


@dataclass(frozen=True)
class Verdict:
    differences: tuple[str, ...]
    remarks: tuple[str, ...]  # whether the data, the settings and the libraries changed

    @property
    def matches(self) -> bool:
        return not self.differences

    def __str__(self) -> str:
        if self.matches:
            return "\n".join(["The saved results match a fresh run.", *self.remarks])
        hidden = len(self.differences) - MOST_LISTED
        listed = [*self.differences[:MOST_LISTED], *([f"... and {hidden} more"] if hidden > 0 else [])]
        return "\n".join(
            ["The saved results differ from a fresh run:", *(f"  {x}" for x in listed), *self.remarks]
        )


def saved_options(results: Results, folder: Path, given: "Source | Sequence[Source]") -> dict[str, Any]:
    """Those that run the study again. Results keep no path, so the data are looked for nearby."""
    offered = [source for source in as_sources(given) if not is_builtin(source)]
    options, origins = results.settings.as_options(), [dataset.origin for dataset in results.datasets]
    packed = {record.name: path for path in sorted(folder.glob("data/*.csv")) if (record := record_of(path))}
    if packed and not offered:
        tables = [
            packed.get(one.name) or builtin_name(one.origin) or _find(one.origin, folder, [])
            for one in results.datasets
        ]
        return options | {"dataset": tables}
    options["dataset"] = [builtin_name(one) or _find(one, folder, offered) for one in origins]
    for role in ("validation", "test"):
        rows = next((one.given[role] for one in origins if role in one.given), None)
        same = [source for source in offered if rows and fingerprint(source) == rows.sha256]
        options[role] = False if not rows else None if rows.kind == "inside" else _find(rows, folder, same)
    if results.migrated:  # its label and features stand, where today's rules would ask or choose others
        own = [one for one in results.datasets if one.origin.target is not None]
        left_out = {column.column for one in own for column in one.origin.dropped_columns}
        options["keep"] = [f.name for one in own for f in one.exploration.features if f.name not in left_out]
        if len(targets := {one.origin.target for one in own}) == 1:
            options["target"] = targets.pop()
    return options


def _find(origin: Origin | GivenOrigin, folder: Path, offered: list[Source]) -> Source:
    """Only the nearest place with such a file counts: a better match farther off must not hide a change."""
    name = escape(Path(origin.source).name or "?")
    searches = [(folder, ["data/", "data/*/", ""]), (Path(), ["", "*/"])]
    searches += [(parent, ["", "data/"]) for parent in folder.resolve().parents[:2]]
    nearby: Iterator[list[Source]] = (
        [path for below in folders for path in sorted(place.glob(below + name)) if path.is_file()]
        for place, folders in searches
    )
    candidates = offered or next((found for found in nearby if found), [])
    if not candidates:
        raise InputError(
            f"cannot find the data file {origin.source}. Give its path with --dataset, "
            "or as `dataset` in report.toml."
        )
    return next((source for source in candidates if fingerprint(source) == origin.sha256), candidates[0])


def named_as_saved(datasets: list[Dataset], results: Results) -> list[Dataset]:
    """A renamed file is the same data."""
    return [
        replace(data, name=saved.name, origin=data.origin.model_copy(update={"source": saved.origin.source}))
        for data, saved in zip(datasets, results.datasets, strict=True)
    ]


def judge(saved: dict[str, Any], fresh: Results) -> Verdict:
    now, remarks = json.loads(fresh.model_dump_json()), []
    if saved.get("own_solver") and not fresh.own_solver:
        remarks.append(
            f"The author's solver ({saved['own_solver']['name']}) was not run, so its rows were not checked. "
            "Read it first, then name it with --solver."
        )
        saved = without_own_solver(saved)
    if any(one.get("authored") for one in saved["datasets"]) and not fresh.datasets[0].authored:
        remarks.append(
            "The author's experiments were not run, so their figures, tables and values were not checked. "
            "Read the file first, then name it with --experiment."
        )
        saved = saved | {"datasets": [one | {"authored": None} for one in saved["datasets"]]}
    changed = [
        a["name"]
        for a, b in zip(saved["datasets"], now["datasets"], strict=True)
        if a["sha256"] != b["sha256"]
    ]
    edited = settings_digest(saved["settings"]) != saved["settings_sha256"]
    versions = [
        f"{name} {saved['versions'].get(name)} -> {version}"
        for name, version in now["versions"].items()
        if saved["versions"].get(name) != version
    ]
    remarks += [
        f"Data: changed ({', '.join(changed)})." if changed else "Data: unchanged.",
        "Settings: changed since the study ran." if edited else "Settings: unchanged.",
        f"Library versions: changed ({', '.join(versions)})." if versions else "Library versions: unchanged.",
    ]
    # Neither the libraries' versions nor the wording of our own source is a result.
    apart = ("format", "versions", "textbook", "own_code", "settings", "settings_sha256")
    held = {key: value for key, value in saved.items() if key not in apart}
    found = ["settings: edited"] * edited
    if saved["format"] == 1:
        held["findings"] = [
            one for one in held["findings"] if one["kind"] in set(OF_TABLE) - {"possible_leak"}
        ]
        drop_untied_curves(held, now)
        for dataset in held["datasets"]:
            dataset["origin"] = {
                key: value
                for key, value in dataset["origin"].items()
                if key not in ("target_rule", "other_target")
            }
        remarks.append("Format 1: its measurements were compared, and not the conclusions drawn from them.")
    else:
        lost = ({one["kind"] for one in now["findings"]} - {one["kind"] for one in held["findings"]}) & {
            *WARNINGS
        }
        found += [
            f"findings: {kind} is missing"
            for kind in sorted(lost - {"not_converged", "own_solver_differs", "own_solver_unchecked"})
        ]
    if everything := list(differences(held, now)):
        counted = list(differences(without_unsteady(held), without_unsteady(now)))
        found += counted
        if excused := len(everything) - len(counted):
            remarks.append(
                f"Not counted: {excused} values from SVC's sigmoid fits or the neural network differ, "
                "as they can between systems."
            )
    return Verdict(tuple(found), tuple(remarks))
