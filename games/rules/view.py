"""A position as people see it. Mail, web and terminal each lay these out in their own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

# With more choices than this, a prompt gives examples in place of the whole list.
FEW = 20


@dataclass(frozen=True)
class Table:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    def as_text(self) -> list[str]:
        """Returns one line per row, because phones' proportional fonts would break columns."""
        return [
            f"{first}: "
            + ", ".join(f"{h.lower()} {c}" for h, c in zip(self.headings[1:], rest, strict=True))
            for first, *rest in self.rows
        ]


@dataclass(frozen=True)
class Section:
    caption: str
    lines: Sequence[str]


class _Svg:
    """A field that may be given a function, called on first read. Most readers need no SVG."""

    def __set__(self, picture: object, svg: str | Callable[[], str]) -> None:
        vars(picture)["_svg"] = svg

    def __get__(self, picture: object, _: type) -> str:
        if picture is None:
            raise AttributeError  # This tells `dataclass` that the field has no default.
        svg: str | Callable[[], str] = vars(picture)["_svg"]
        if not isinstance(svg, str):
            vars(picture)["_svg"] = svg = svg()
        return svg


@dataclass(frozen=True)
class Picture:
    name: str
    description: str
    svg: _Svg = _Svg()

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        return Picture, (self.name, self.description, self.svg)


@dataclass(frozen=True)
class View:
    """The tables and sections say all that the pictures show, for readers without pictures."""

    stage: str  # Such as "Round 3, choosing actions".
    pictures: Sequence[Picture]
    tables: Sequence[Table]
    sections: Sequence[Section]

    def as_text(self) -> str:
        blocks = [Section(table.caption, table.as_text()) for table in self.tables]
        return "\n\n".join(
            "\n".join([f"{block.caption}:", *(f"  {line}" for line in block.lines)])
            for block in [*blocks, *self.sections]
        )


@dataclass(frozen=True)
class Choice:
    order: str
    meaning: str = ""  # This continues the order's words, as in "to stop time".
    heading: str = ""  # Consecutive choices with the same heading show it once.


@dataclass(frozen=True)
class Prompt:
    task: str
    choices: Sequence[Choice]  # Each is legal as it stands.
    complete: bool = True  # False if the choices are only examples.
    notes: Sequence[str] = ()
    pictures: Sequence[Picture] = ()
    tip: Choice | None = None  # This suggests a standing order that suits the turn.
