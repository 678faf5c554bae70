"""Which of the figures, tables and values of the user's experiments the notes place or quote."""

from collections.abc import Iterable

from reportgen.report.notes.note import Note
from reportgen.results.assignment import Output
from reportgen.results.saved import DatasetResults, Results

Placeable = tuple[DatasetResults, Output]


def outputs_by_name(results: Results, current: DatasetResults) -> dict[str, Placeable]:
    """A bare name is the `current` dataset's. A key of a returned dict will do alone, where it is unique."""
    named: dict[str, Placeable] = {}
    for dataset in results.datasets:
        outputs = dataset.authored.outputs if dataset.authored else ()
        keys = [one.name.partition(".")[2] for one in outputs]
        own = {
            key: one
            for key, one in zip(keys, outputs, strict=True)
            if keys.count(key) == 1 and key.isidentifier()
        }
        own |= {one.name: one for one in outputs}
        prefixes = (f"{dataset.name}.", "") if dataset.name == current.name else (f"{dataset.name}.",)
        named |= {prefix + name: (dataset, one) for name, one in own.items() for prefix in prefixes}
    return named


def used_by(notes: Iterable[tuple[str, Note]], results: Results) -> set[tuple[str, str]]:
    """The dataset and name of each output that one of the notes, under its key, holds."""
    from reportgen.report.notes.pieces import take_pieces

    used = set()
    for key, note in notes:
        owner = next(
            (one for one in results.datasets if one.name == key.partition(".")[2]), results.datasets[0]
        )
        named = outputs_by_name(results, owner)
        typed = (piece.typed[2:-2].strip() for piece in take_pieces(note.text)[1] if piece.kind == "value")
        used |= {(named[name][0].name, named[name][1].name) for name in typed if name in named}
    return used
