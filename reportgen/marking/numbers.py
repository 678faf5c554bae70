"""Whether the saved results stand: against a fresh run, and against the teacher's settings."""

from collections.abc import Iterator
from typing import Any

from reportgen.marking.differences import (
    differences,
    drop_untied_curves,
    strayed_kernels,
    without_own_solver,
    without_unsteady,
)
from reportgen.marking.verdict import Checked
from reportgen.output.alerts import WARNINGS
from reportgen.results.migrate import OF_TABLE
from reportgen.results.saved import settings_digest
from reportgen.spec import FIXABLE, Study
from reportgen.wording import tr

# Neither the libraries' versions nor the wording of source code is a result.
_APART = ("format", "versions", "textbook", "own_code", "solver_options", "settings", "settings_sha256")
_FREE = ("encoding", "plot_feature", "details", "image")  # they change no score
Json = dict[str, Any]


def judge(saved: Json, now: Json | None) -> Checked:
    """`now` is None where the study could not run again."""
    edited = settings_digest(saved["settings"]) != saved["settings_sha256"]
    settings = tr("Settings: changed since the study ran.") if edited else tr("Settings: unchanged.")
    checked = Checked([tr("settings: edited")] * edited, [], [settings])
    if now is None:
        return checked
    data, versions = _circumstances(saved, now)
    checked.remarks = [data, settings, versions]
    if saved.get("own_solver") and not now["own_solver"]:
        name = saved["own_solver"]["name"]
        checked.unchecked.append(
            tr(
                "the results of the author's solver, {}, which was not run. Read it, "
                "then name it with --solver.",
                name,
            )
        )
        saved = without_own_solver(saved)
    if any(one.get("authored") for one in saved["datasets"]) and not now["datasets"][0]["authored"]:
        checked.unchecked.append(
            tr("the author's experiments, which were not run. Read the file, then name it with --experiment.")
        )
        saved = saved | {"datasets": [one | {"authored": None} for one in saved["datasets"]]}
    held = {key: value for key, value in saved.items() if key not in _APART}
    if saved["format"] == 1:
        _reduce_format_1(held, now)
        checked.unchecked.append(
            tr("the conclusions of results in format 1. Their measurements were compared.")
        )
    else:
        kinds, kept = ({one["kind"] for one in some["findings"]} for some in (now, held))
        lost = {
            kind for kind in (kinds - kept) & {*WARNINGS} if not kind.startswith(("own_", "not_converged"))
        }
        checked.differences += [tr("findings: {} is missing", kind) for kind in sorted(lost)]
    if everything := list(differences(held, now)):
        strayed = strayed_kernels(held, now)
        counted = list(differences(without_unsteady(held, strayed), without_unsteady(now, strayed)))
        checked.differences += counted
        if excused := len(everything) - len(counted):
            checked.remarks.append(
                tr(
                    "Not counted: {} values from SVC or the neural network differ, "
                    "as they can between systems.",
                    excused,
                )
            )
    return checked


def _circumstances(saved: Json, now: Json) -> tuple[str, str]:
    changed = ", ".join(
        a["name"]
        for a, b in zip(saved["datasets"], now["datasets"], strict=True)
        if a["sha256"] != b["sha256"]
    )
    versions = ", ".join(
        f"{name} {saved['versions'].get(name)} -> {version}"
        for name, version in now["versions"].items()
        if saved["versions"].get(name) != version
    )
    return (
        tr("Data: changed ({}).", changed) if changed else tr("Data: unchanged."),
        tr("Library versions: changed ({}).", versions) if versions else tr("Library versions: unchanged."),
    )


def _reduce_format_1(held: Json, now: Json) -> None:
    """To what a later release can be expected to repeat."""
    held["findings"] = [one for one in held["findings"] if one["kind"] in set(OF_TABLE) - {"possible_leak"}]
    drop_untied_curves(held, now)
    for dataset in held["datasets"]:
        for how_chosen in ("target_rule", "other_target"):
            dataset["origin"].pop(how_chosen, None)


def departures(used: Study, wanted: Study) -> Iterator[str]:
    """A student may compare more classifiers than were asked for."""
    ours, theirs = (
        one.model_dump(include=set(FIXABLE)) | one.as_options() | {"test_size": one.test_size}
        for one in (wanted, used)
    )
    for key in dict.fromkeys((*ours, *theirs)):
        asked, found = (
            set(value) if isinstance(value, tuple) else value for value in (ours.get(key), theirs.get(key))
        )
        free = (
            key in _FREE
            or (key == "seed" and wanted.personal_seed)
            or (key == "compare" and {*wanted.compare} <= {*used.compare})
        )
        if asked != found and not free:
            yield tr(
                "{} is {}, where the teacher's is {}", key, _shown(theirs.get(key)), _shown(ours.get(key))
            )


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value)) or "-"
    return "-" if value is None else str(value)
