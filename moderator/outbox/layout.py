"""Panels as a mail's HTML shows them. A picture that could not be drawn gives way to its words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.functional import cached_property

from games.rules.view import Panel, Picture, Section, Table


@dataclass(frozen=True)
class Figure:
    content_id: str
    alt: str  # It has the picture's facts, as an app that blocks pictures shows this instead.


FigureOf = Callable[[Picture], Figure | None]


class Layout:
    """The first panel goes above the move, and the rest below it."""

    def __init__(self, panels: Sequence[Panel], figure_of: FigureOf) -> None:
        self._panels, self._figure_of = panels, figure_of

    @cached_property
    def first(self) -> str:
        return self._html(self._panels[:1]) if self._leads else ""

    @cached_property
    def rest(self) -> str:
        return self._html(self._panels[self._leads :])

    @property
    def _leads(self) -> bool:
        """A picture's words are too long to stand above the move."""
        return any(not isinstance(p, Picture) or self._figure_of(p) for p in self._panels[:1])

    def _html(self, panels: Sequence[Panel]) -> str:
        parts: list[dict[str, object]] = []
        for panel in panels:
            if isinstance(panel, Picture) and (figure := self._figure_of(panel)):
                parts.append({"figure": figure})
            elif isinstance(panel, Table):
                parts.append({"table": panel})
            else:
                parts += map(_prose, panel.words if isinstance(panel, Picture) else [panel])
        return render_to_string("mail/panels.html", {"parts": parts})


def _prose(section: Section) -> dict[str, object]:
    """Short sentences run on in one paragraph."""
    runs_on = all(line.endswith(".") and len(line) < 80 for line in section.lines)
    return {
        "caption": section.caption,
        "lines": [" ".join(section.lines)] if runs_on else section.lines,
    }


def alt_text(picture: Picture) -> str:
    sentences = (line.rstrip(".") + "." for section in picture.words for line in section.lines)
    return "\n".join([picture.description.rstrip(".") + ".", *sentences])
