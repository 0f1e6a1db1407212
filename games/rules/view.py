"""A position as people see it. Mail, web and terminal each lay these out in their own way."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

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
    # The same facts, for a mail whose pictures are not shown.
    words: Sequence[Section] = field(default=(), compare=False)

    def but(self, **changes: object) -> "Picture":
        """As `dataclasses.replace`, which would have the picture drawn."""
        return replace(self, svg=vars(self)["_svg"], **changes)  # type: ignore[arg-type]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Picture, (self.name, self.description, self.svg, self.words)


Panel = Picture | Table | Section


def in_words(panels: Iterable[Panel]) -> list[Section]:
    sections: list[Section] = []
    for panel in panels:
        if isinstance(panel, Picture):
            sections += panel.words
        else:
            sections.append(
                Section(panel.caption, panel.as_text() if isinstance(panel, Table) else panel.lines)
            )
    return sections


@dataclass(frozen=True)
class View:
    """The tables and sections say all that the pictures show, for readers without pictures."""

    stage: str  # Such as "Round 3, choosing actions".
    pictures: Sequence[Picture]
    tables: Sequence[Table]
    sections: Sequence[Section]

    def in_words(self) -> list[Section]:
        return in_words([*self.tables, *self.sections])

    def as_text(self) -> str:
        return "\n\n".join(
            "\n".join([f"{block.caption}:", *(f"  {line}" for line in block.lines)])
            for block in self.in_words()
        )


@dataclass(frozen=True)
class Choice:
    order: str
    meaning: str = ""  # This continues the order's words ("to stop time"), or is whole sentences.
    heading: str = ""  # Consecutive choices with the same heading show it once.
    picture: Picture | None = None  # A small one, to go beside it.
    short: str = ""  # A label for it, where the choices above it show the rest of the order.


@dataclass(frozen=True)
class Prompt:
    task: str
    choices: Sequence[Choice]  # Each is legal as it stands, and a whole turn where it can be.
    complete: bool = True  # False if the choices are only examples.
    notes: Sequence[str] = ()
    pictures: Sequence[Picture] = ()
    tip: Choice | None = None  # This suggests a standing order that suits the turn.


@dataclass(frozen=True)
class Sheet:
    """The answer to a question about the position."""

    caption: str
    lines: Sequence[str] = ()
    panels: Sequence[Panel] = ()
    choices: Sequence[Choice] = ()
