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
        """A line a row. Phones show plain text in fonts that would not keep columns straight."""
        return [
            f"{first}: "
            + ", ".join(f"{h.lower()} {c}" for h, c in zip(self.headings[1:], rest, strict=True))
            for first, *rest in self.rows
        ]


@dataclass(frozen=True)
class Section:
    caption: str
    lines: Sequence[str]


class Picture:
    """Given a function for its SVG, it is drawn only if someone looks. Most readers want words."""

    def __init__(self, name: str, description: str, svg: str | Callable[[], str]) -> None:
        self.name, self.description, self._svg = name, description, svg

    @property
    def svg(self) -> str:
        if not isinstance(self._svg, str):
            self._svg = self._svg()
        return self._svg

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self._whole() == other._whole()

    def __hash__(self) -> int:
        return hash(self._whole())

    def _whole(self) -> tuple[str, str, str]:
        return self.name, self.description, self.svg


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
    meaning: str = ""  # Reads on from the order: "to stop time".
    heading: str = ""  # Stands once above the choices in a row that share it.


@dataclass(frozen=True)
class Prompt:
    task: str
    choices: Sequence[Choice]  # Each is legal as it stands.
    complete: bool = True  # False if the choices are only examples.
    notes: Sequence[str] = ()
    pictures: Sequence[Picture] = ()
    tip: Choice | None = None  # The standing order that fits.
