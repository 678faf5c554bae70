"""Turns options and `report.toml` into a Spec. An option wins over the file."""

import datetime
import os
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from reportgen.data.prose import read_prose
from reportgen.data.sources import as_source, as_sources, is_builtin
from reportgen.errors import InputError, unknown
from reportgen.spec import (
    COVER_FIELDS,
    COVER_OPTIONS,
    DERIVED,
    LANGUAGES,
    PERSONAL_SEED,
    Files,
    Presentation,
    Run,
    Settings,
    Spec,
    Study,
    canonical,
    seed_of,
)
from reportgen.wording import later, speak, tr

Group = TypeVar("Group", bound=Settings)
GROUPS = (Study, Presentation, Files, Run)
KEYS = {key.lower(): key for group in GROUPS for key in group.model_fields if key not in DERIVED}
PLURALS = {f"{key}s": key for key in ("dataset", "kernel", "format", "plot_feature", "solver", "experiment")}
PLURALS["class"] = "classes"  # the option's own name is a keyword in Python
SWITCHED_OFF = {f"no_{key}": key for key in ("stratify", "timings", "cache", "group")}
PATHS = ("out", "test", "validation", *(key for key in Files.model_fields if key != "solver_options"))
TRAINING = ("dataset", "test", "validation", "solver", "solver_options", "experiment", "scheduler")
_RULES = {
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), later("be a valid integer")),
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), later("be a valid number")),
    **dict.fromkeys(("bool_parsing", "bool_type"), later("be true or false")),
    "string_type": later("be text in quotes"),
    "greater_than": later("be greater than {gt:.12g}"),
    "greater_than_equal": later("be greater than or equal to {ge:.12g}"),
    "less_than": later("be less than {lt:.12g}"),
    "less_than_equal": later("be less than or equal to {le:.12g}"),
}


def resolve(options: Mapping[str, Any], config: str | Path | None, saved: Presentation | None = None) -> Spec:
    """`saved` gives the presentation settings that neither the options nor the file name."""
    _heed(options.get("lang") or (saved and saved.lang))
    stated = stated_in(Path(config), sets_language=not options.get("lang")) if config else {}
    given = _by_key({key: value for key, value in options.items() if value is not None}, "")
    given |= {key: as_source(given[key]) for key in ("test", "validation") if key in given}
    given |= {"dataset": as_sources(given["dataset"])} if "dataset" in given else {}
    places = dict.fromkeys(stated.keys() - given.keys(), f"{config}: ")
    values = (saved.model_dump() if saved else {}) | stated | given
    # A field in the file's [cover] is newer than the same field saved with the results.
    if isinstance(stated.get("cover"), dict):
        for key in {canonical(key) for key in stated["cover"]} & {
            *COVER_OPTIONS
        } - stated.keys() - given.keys():
            values.pop(key, None)
    presentation = _validate(Presentation, values, places)
    if canonical(str(values.get("seed"))) == canonical(PERSONAL_SEED):
        if not (presentation.student or "").strip():
            raise InputError(
                tr(
                    "the seed is to come from your student ID. Give --student-id, "
                    "or student_id in report.toml."
                )
            )
        values |= {"seed": seed_of(presentation.student or ""), "personal_seed": True}
    return Spec(
        study=_validate(Study, values, places),
        presentation=presentation,
        files=_validate(Files, values, places),
        run=_validate(Run, values, places),
    )


def require_presentation_only(options: Mapping[str, Any]) -> None:
    for key in _by_key(options, ""):
        if key in Study.model_fields or key in TRAINING:
            raise InputError(tr("render trains nothing, so it cannot take {}. Use build.", key))


def _by_key(values: Mapping[str, Any], place: str) -> dict[str, Any]:
    by_key = {}
    for given, value in values.items():
        key = canonical(given)
        if key in SWITCHED_OFF:
            key, value = SWITCHED_OFF[key], not value if isinstance(value, bool) else value
        key = PLURALS.get(key, key)
        if key not in KEYS:
            raise InputError(place + unknown("setting", given, KEYS.values()))
        if KEYS[key] in by_key:
            raise InputError(tr("{}{} is set twice. Keep one.", place, KEYS[key]))
        by_key[KEYS[key]] = _dates_as_text(value)
    return by_key


def _dates_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _dates_as_text(item) for key, item in value.items()}
    return str(value) if isinstance(value, datetime.date) else value


def _heed(language: object) -> None:
    """Before anything is checked, so that every complaint is in that language."""
    if (code := str(language).strip().lower()) in LANGUAGES:
        speak(code)


def stated_in(config: Path, *, sets_language: bool = False) -> dict[str, Any]:
    try:
        text = read_prose(config)
        if sets_language and (line := re.search(r"(?im)^\s*lang\s*[=＝]\W*(\w+)", text)):
            _heed(line[1])  # even if the rest is no TOML
        values = _by_key(tomllib.loads(text), f"{config}: ")
    except OSError as error:
        raise InputError(tr("{}: cannot read the settings: {}.", config, error.strerror)) from None
    except tomllib.TOMLDecodeError as error:
        number = (
            int(found[1])
            if (found := re.search(r"line (\d+)", str(error)))
            else text.rstrip().count("\n") + 1
        )
        raise InputError(
            tr(
                "{}, line {}: {}",
                config,
                number,
                _advice("".join(text.splitlines()[number - 1 : number]), error),
            )
        ) from None
    for key in {"dataset", "file_name", *PATHS} & values.keys():
        paths = values[key] if isinstance(values[key], list) else [values[key]]
        if re.search(r"[\b\t\n\f\r]", "".join(map(str, paths))):  # in "data\new.csv", \n ends the line
            raise InputError(f"{config}: {key}: {_backslashes()}")
    cover = values.get("cover")
    for key in cover if isinstance(cover, dict) else ():
        _check_cover_key(key, config)

    def beside(path: Any) -> Any:
        if isinstance(path, list):
            return list(map(beside, path))
        if not isinstance(path, str) or path.lower() == "none":
            return path
        return os.path.join(config.parent, os.path.expanduser(path))  # noqa: PTH111, PTH118

    values |= {key: beside(values[key]) for key in PATHS if key in values}
    if "dataset" in values:
        listed = values["dataset"] if isinstance(values["dataset"], list) else [values["dataset"]]
        # A bare word that names no file stays as it is, to be reported as an unknown dataset.
        values["dataset"] = [
            source if is_builtin(source) or _is_bare_word(source, config.parent) else beside(source)
            for source in listed
        ]
    return values


def _backslashes() -> str:
    return tr(
        "in double quotes, a backslash starts an escape. Write paths with / in place of \\, "
        "or in 'single quotes'."
    )


def _advice(line: str, error: Exception) -> str:
    """For the slips that people make in TOML."""
    if "\\" in line:
        return _backslashes()
    if word := re.search(r"(?i)=\s*(true|false|inf)\s*(#|$)", line):
        return tr("write {} in small letters.", word[1].lower()) if not word[1].islower() else f"{error}."
    if re.search(r"=\s*None\b", line):
        return tr("there is no None here. Remove the line, or start it with #.")
    if "overwrite" in str(error) or "twice" in str(error):
        return tr("this is set twice. Keep one.")
    return tr(
        "{}. Put text, student IDs and Chinese keys in straight quotes, and use plain spaces and =.", error
    )


def _check_cover_key(key: str, config: Path) -> None:
    """Any key will do on a cover, unless it is a misplaced setting or a slip for a known field."""
    if canonical(key) in COVER_FIELDS:
        return
    if canonical(key) in (*KEYS, *PLURALS, *SWITCHED_OFF):
        raise InputError(
            tr("{}: {} is a setting, not a cover field. Move it above the [cover] line.", config, key)
        )
    if key.islower() and (near := get_close_matches(key, COVER_FIELDS, n=1, cutoff=0.8)):
        raise InputError(
            tr(
                "{}: [cover] has '{}'. Did you mean '{}'? For a field of your own, write '{}'.",
                config,
                key,
                near[0],
                key.title(),
            )
        )


def _is_bare_word(source: Any, folder: Path) -> bool:
    return (
        isinstance(source, str) and bool(re.fullmatch(r"[\w-]+", source)) and not (folder / source).exists()
    )


def _validate(group: type[Group], values: Mapping[str, Any], places: Mapping[str, str]) -> Group:
    try:
        return group.model_validate({key: values[key] for key in group.model_fields if key in values})
    except ValidationError as failure:
        error = failure.errors()[0]
        key = str(next((part for part in error["loc"] if part != "lists"), ""))
        name = key if key in places else f"--{key.replace('_', '-')}"
        if error["type"] == "value_error":
            message = str(error["ctx"]["error"])
        else:
            rule = re.sub(
                r"^(Input|Value|Tuple) should|, unable to parse.*| after validation", "", error["msg"]
            )
            known = tr(_RULES.get(error["type"], "")).format(**error.get("ctx", {}))
            message = tr("{} cannot be {!r}: it should {}.", name, error["input"], known or rule.strip())
        raise InputError(places.get(key, "") + message) from None
