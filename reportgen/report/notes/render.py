"""A note as the same semantic HTML that the templates emit."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup, escape

from reportgen.errors import InputError, NoteError, unknown
from reportgen.report.content.listing import highlight
from reportgen.report.content.outline import NOTE, Outline
from reportgen.report.formulas import tex
from reportgen.report.formulas.markup import formula
from reportgen.report.notes.markdown import END_HIGHLIGHT, HIGHLIGHT, LETTER, STAR, as_typed, parse, parser
from reportgen.report.notes.note import Note, picture_file
from reportgen.report.notes.pieces import MARK, NAME, VALUE, Piece, label_name
from reportgen.report.pictures import Picture
from reportgen.wording import tr

TOP_HEADING = 4  # the report's own headings take the levels above
_STEERING = {ord(LETTER): "", ord(HIGHLIGHT): "<mark>", ord(END_HIGHLIGHT): "</mark>", ord(STAR): "*"}


@dataclass(frozen=True)
class Surroundings:
    values: Mapping[str, str]
    definitions: tex.Definitions  # of all the notes
    outline: Outline
    macros: Mapping[str, Callable[..., Any]]  # picture, displayed and captioned
    blocks: Mapping[str, Callable[[], Markup]] = field(default_factory=dict)  # what {{ name }} places


def to_html(note: Note, around: Surroundings) -> Markup:
    return _Writer(note, around).html()


def picture_links(text: str) -> dict[str, int]:
    """Each picture's link, with its line."""
    tokens, pieces = parse(text)
    images = (child for token in tokens for child in token.children or [] if child.type == "image")
    return {piece.fields["link"]: piece.line for piece in (_picture(image, pieces, text) for image in images)}


def _picture(image: Token, pieces: Sequence[Piece], text: str) -> Piece:
    link = str(image.attrs["src"])
    if (mark := MARK.fullmatch(link)) and pieces[int(mark[1])].kind == "picture":
        return pieces[int(mark[1])]
    link = as_typed(link, pieces)  # it was given apart, as in `[name]: a.png`
    fields = {"link": link, "title": str(image.attrs.get("title", "")), "extra": ""}
    return Piece("picture", f"({link})", _line_of(link, text), fields)


def _line_of(typed: str, text: str) -> int:
    return text.count("\n", 0, max(text.find(typed), 0)) + 1


class _Writer:
    def __init__(self, note: Note, around: Surroundings) -> None:
        self.note, self.around = note, around
        self.tokens, self.pieces = parse(note.text)
        self.definitions = {**around.definitions, **tex.definitions(note.text)}
        self.pictures = {picture_file(link): uri for link, uri in note.pictures.items()}
        levels = [int(token.tag[1]) for token in self.tokens if token.type == "heading_open"]
        self.lowering = TOP_HEADING - min(levels, default=1)

    def html(self) -> Markup:
        blocks = list(self._top_blocks())
        parts, at = [], 0
        while at < len(blocks):
            pair = sorted(blocks[at : at + 2], key=lambda block: block[0].type)
            if [block[0].type for block in pair] == ["paragraph_open", "table_open"] and self._is_caption(
                pair[0]
            ):
                parts.append(self._captioned(pair[0][1], pair[1]))
                at += 1
            else:
                parts.append(self._block(blocks[at]))
            at += 1
        return Markup("".join(parts).translate(_STEERING))

    def _top_blocks(self) -> Iterator[list[Token]]:
        block: list[Token] = []
        for token in self.tokens:
            block.append(token)
            if token.level == 0 and token.nesting <= 0:
                yield block
                block = []

    def _is_caption(self, paragraph: list[Token]) -> bool:
        mark = MARK.match(paragraph[1].content)
        return bool(mark and self.pieces[int(mark[1])].kind == "caption")

    def _captioned(self, caption: Token, table: list[Token]) -> str:
        own = [self.pieces[int(number)] for number in MARK.findall(caption.content)]
        label = next((piece for piece in own if piece.kind == "table_name"), None)
        words = Markup(self._inline(caption.children or [], silent=("caption", "table_name")))
        name = self._guarded(label or own[0], lambda piece: self._name("tab", piece.fields.get("table")))
        return str(self.around.macros["captioned"](name, words, Markup(self._block(table))))

    def _block(self, tokens: list[Token]) -> str:
        html = []
        for at, token in enumerate(tokens):
            if token.type == "inline":
                before = tokens[at - 1]
                paragraph = before.type == "paragraph_open"
                html.append(
                    self._paragraph(token, before.hidden) if paragraph else self._inline(token.children or [])
                )
            elif token.type in ("fence", "code_block"):
                language = token.info.strip().partition(" ")[0]
                html.append(highlight(as_typed(token.content, self.pieces), language))
            elif token.type.startswith("heading_"):
                html.append(f"<{'/' * (token.nesting < 0)}h{min(int(token.tag[1]) + self.lowering, 6)}>")
            elif not token.type.startswith("paragraph_"):
                if token.type == "tr_open":
                    self._require_cells(token, _cells_of(tokens, at))
                html.append(parser().renderer.renderToken(tokens, at, parser().options, {}))  # type: ignore[attr-defined]
        return "".join(html)

    def _require_cells(self, row: Token, columns: int) -> None:
        cells = len(re.split(r"(?<!\\)\|", row.meta["source"].strip(" \t>").strip("| ")))
        if cells > columns and self.note.strict:
            line = _line_of(as_typed(row.meta["source"], self.pieces), self.note.text)
            advice = tr(
                "this row has {} cells, and the header {}. For a bar inside a cell, write \\|.",
                cells,
                columns,
            )
            raise NoteError(self.note.place(line), advice)

    def _paragraph(self, inline: Token, bare: bool) -> str:
        """Pictures and displayed formulas stand between its parts."""
        parts, run, opening = list[str](), list[Token](), "<p>"

        def close() -> None:
            words = re.sub(r"^(\s|<br>)+|(\s|<br>)+$", "", self._inline(run))
            centred = words.startswith("<center>") or words.endswith("</center>")
            if words := re.sub("</?center>", "", words).strip():
                start = '<p class="centred">' if centred else opening
                parts.append(words if bare and not parts else f"{start}{words}</p>")
            run.clear()

        for token in _split_at_marks(inline.children or []):
            mark = MARK.fullmatch(token.content) if token.type == "text" else None
            piece = self.pieces[int(mark[1])] if mark else None
            if token.level or not (token.type == "image" or (piece and self._stands_alone(piece))):
                run.append(token)
                continue
            close()
            parts.append(self._guarded(piece, self._alone) if piece else self._image(token, numbered=True))
            opening = '<p class="continued">' if piece and piece.kind == "display" else "<p>"
        close()
        return "".join(parts)

    def _stands_alone(self, piece: Piece) -> bool:
        return piece.kind == "display" or (
            piece.kind == "value" and piece.typed[2:-2].strip() in self.around.blocks
        )

    def _alone(self, piece: Piece) -> str:
        return (
            self._equations(piece)
            if piece.kind == "display"
            else self.around.blocks[piece.typed[2:-2].strip()]()
        )

    def _inline(self, tokens: Sequence[Token], silent: Sequence[str] = ()) -> str:
        def piece_html(mark: re.Match[str]) -> str:
            piece = self.pieces[int(mark[1])]
            return "" if piece.kind in silent else self._guarded(piece, self._piece)

        html = []
        for token in tokens:
            if token.type == "image":
                html.append(self._image(token, numbered=False))
            elif token.type == "link_open":
                # Only a web or mail address leads anywhere from a report. Other links become their text.
                link = as_typed(str(token.attrs["href"]), self.pieces)
                html.append(
                    f'<a href="{escape(link)}">' if re.match("(?i)https?://|mailto:", link) else "<a>"
                )
            elif token.type.endswith("break"):
                html.append("<br>" if token.type == "hardbreak" else "\n")
            elif token.nesting:
                html.append(f"<{'/' * (token.nesting < 0)}{token.tag}>")
            else:
                html.append(MARK.sub(piece_html, str(escape(token.content))))
        return "".join(html)

    def _guarded(self, piece: Piece, write: Callable[[Piece], str]) -> str:
        try:
            return str(write(piece))
        except InputError as error:
            if self.note.strict:
                raise NoteError(self.note.place(piece.line), error) from None
            return str(escape(piece.typed))

    def _origin(self, piece: Piece) -> Markup:
        """For what is resolved later: where to blame a fault, or what to show in its place."""
        if self.note.strict:
            return Markup(' data-place="{}"').format(self.note.place(piece.line))
        return Markup(' data-typed="{}"').format(piece.typed)

    def _piece(self, piece: Piece) -> str:
        match piece.kind:
            case "value":
                return escape(self._value(piece.typed[2:-2]))
            case "code":
                return parser().renderInline(piece.typed)  # type: ignore[no-any-return]
            case "inline" | "display":
                found = tex.equations(piece.fields["tex"])
                tagged = (one.tex + (rf"\quad\text{{{one.tag}}}" if one.tag else "") for one in found)
                return "".join(self._formula(one, piece, display=False) for one in tagged)
            case "reference":
                return self.around.outline.reference(
                    piece.fields["kind"], piece.fields["name"], self._origin(piece)
                )
            case "tag":
                return "<br>" if piece.typed.startswith("<br") else piece.typed
            case "footnote":
                return Markup("<sup>{}</sup>").format(piece.fields["foot"])
            case "unclosed":
                raise InputError(
                    tr("the formula that starts with {} is never closed. Close it.", piece.typed.strip())
                )
        return escape(piece.typed)

    def _equations(self, piece: Piece) -> str:
        html = []
        for one in tex.equations(piece.fields["tex"] + piece.fields["label"]):
            if body := self._formula(one.tex, piece, display=True):
                name = self._name("eq", one.label and label_name(one.label)) if one.numbered else None
                html.append(self.around.macros["displayed"](name, body, one.tag))
        return "".join(html)

    def _formula(self, typed: str, piece: Piece, *, display: bool) -> Markup:
        if tex.definitions(typed) and not tex.DEFINITION.sub("", typed).strip():
            return Markup()
        return formula(self._filled(typed).strip(), display, self.definitions, self._origin(piece))

    def _image(self, image: Token, *, numbered: bool) -> str:
        def write(piece: Piece) -> str:
            link, title, extra = (piece.fields[key] for key in ("link", "title", "extra"))
            if picture_file(link) not in self.pictures:
                raise InputError(tr("the picture {} was not saved with the note. Give --notes.", link))
            uri = self.pictures[picture_file(link)]
            words = [self._inline(image.children or []), str(escape(title))]
            # Typora makes up such a name for a pasted picture.
            caption = Markup(
                " ".join(dict.fromkeys(re.sub(r"^image-\d{14,}$", "", one) for one in words)).strip()
            )
            width = Picture.of(uri).printed_width(extra)
            if not numbered:
                alt = caption.striptags() or link
                return Markup('<img src="{}" alt="{}" style="--width:{}pt">').format(uri, alt, width)
            label = re.search(f"#fig:({NAME})", extra)
            name = self._name("fig", label[1] if label else None)
            return str(self.around.macros["picture"](name, uri, width, caption))

        return self._guarded(_picture(image, self.pieces, self.note.text), write)

    def _name(self, kind: str, given: str | None) -> str:
        """In the outline, apart from the report's own names."""
        outline = self.around.outline
        if given and outline.has(kind, NOTE + given):
            raise InputError(tr("the name {}:{} is already taken in the notes. Choose another.", kind, given))
        return NOTE + (given or f"-{outline.size}")

    def _value(self, written: str) -> str:
        name = written.strip()
        if name in self.around.blocks:
            raise InputError(tr("{} is a figure or a table. Give it a line of its own.", name))
        if name not in self.around.values:
            raise InputError(unknown("value", name, [*self.around.blocks, *self.around.values]))
        return self.around.values[name]

    def _filled(self, typed: str) -> str:
        def fill(match: re.Match[str]) -> str:
            # Doubled braces are also TeX, as in x^{{2}}.
            named = re.fullmatch(r" [^\\]+ |\w[\w-]*(\.[^\W\d][\w-]*)+", match[1])
            if match[1].strip() not in self.around.values and not named:
                return match[0]
            value = self._value(match[1])
            if set(value) & set("{}\\"):
                raise InputError(tr("the value '{}' cannot stand inside a formula. Move it outside.", value))
            text = re.sub(r"[%&_#$]", r"\\\g<0>", value)
            in_text = re.search(r"\\text\w*\{[^{}]*$", VALUE.sub("", typed[: match.start()]))
            return text if in_text or not text else f"{{\\text{{{text}}}}}"

        return VALUE.sub(fill, typed)


def _cells_of(tokens: Sequence[Token], row: int) -> int:
    """Each is three tokens."""
    return (next(at for at in range(row, len(tokens)) if tokens[at].type == "tr_close") - row) // 3


def _split_at_marks(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "text":
            yield from (
                token.copy(content=part) for part in re.split("(\ufdd0\\d+\ufdd1)", token.content) if part
            )
        else:
            yield token
