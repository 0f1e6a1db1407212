"""The forms of a roster: giving one, saying how to read it, and mending its names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from games.rules.grammar import tidy
from games.rules.refusal import Refusal
from moderator import members
from moderator.leagues import roster, secretary
from moderator.leagues.models import Season
from moderator.leagues.roster import Column, Row, blocks, cells, divisions, sheets
from moderator.leagues.roster.blocks import Block
from moderator.leagues.rules import MAX_DIVISIONS

MAX_LABELS = 60  # With more, the wrong column has been taken for the division.

_ROLES = {
    Column.ADDRESS: "Address",
    Column.NAME: "Name",
    Column.GIVEN: "First name",
    Column.FAMILY: "Surname",
    Column.DIVISION: "Division",
    Column.RANK: "Rank",
    Column.POINTS: "Points",
}
_MEANINGS = {
    divisions.NONE: "No division",
    **{number: f"Division {number}" for number in range(1, MAX_DIVISIONS + 1)},
    divisions.LEFT_OUT: "Leave them out",
}


class RosterForm(forms.Form):
    text = forms.CharField(
        label="Paste names and addresses",
        help_text="A line for each person, cells from a spreadsheet, or the To line of a mail.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 9, "placeholder": "Ann Smith, ann@example.org"}),
    )
    file = forms.FileField(
        label="Or upload a spreadsheet",
        help_text="CSV or Excel. You will see which column is taken for what, and can change it.",
        required=False,
    )
    alphabet = forms.ChoiceField(
        label="The file's alphabet", choices=list(sheets.ALPHABETS.items()), required=False
    )
    season = forms.ModelChoiceField(
        Season.objects.exclude(closed_at=None).select_related("league").order_by("-closed_at"),
        label="Or take the players of an earlier season, seeded as they finished",
        required=False,
    )

    def clean(self) -> dict[str, Any] | None:
        text, file, season = (self.cleaned_data.get(name) for name in ("text", "file", "season"))
        if self.errors:
            return None
        if sum(map(bool, (text and text.strip(), file, season))) != 1:
            raise forms.ValidationError("Give one roster: paste it, or choose it.")
        if season:
            return {"rows": secretary.roster_from(season)}
        try:
            source = file.read(sheets.MAX_BYTES + 1) if file else text or ""
            return {"sheets": sheets.load(source, self.cleaned_data["alphabet"] or sheets.USUAL)}
        except Refusal as refusal:
            raise forms.ValidationError(refusal.problem) from None


@dataclass(frozen=True)
class Mapped:
    """One block, as the preview shows it."""

    block: Block
    use: forms.BoundField
    taken: list[forms.BoundField]
    free: list[forms.BoundField]
    unused: list[str]  # Columns.


class MappingForm(forms.Form):
    """Reads the sheets as the secretary has chosen, and as guessed wherever they have not."""

    def __init__(self, loaded: Sequence[sheets.Sheet], sent: Mapping[str, Any]) -> None:
        """Raises `Refusal`."""
        super().__init__(label_suffix="")
        self._sent = sent
        found = blocks.find(loaded)
        self.blocks = [self._mapped(n, block) for n, block in enumerate(found)]
        chosen = {
            name.removeprefix("label-"): meant
            for name in sent
            if name.startswith("label-") and (meant := self._chosen(name, _MEANINGS)) is not None
        }
        self.reading = roster.reading(loaded, found, chosen)
        self.labels = [
            self._select(f"label-{label}", label, _MEANINGS, meant)
            for label, meant in list(self.reading.labels.items())[:MAX_LABELS]
        ]

    def _mapped(self, n: int, block: Block) -> Mapped:
        block.is_used = bool(self._chosen(f"use-{n}", (0, 1), block.is_used))
        use = self._select(
            f"use-{n}", "This list", {1: "Read it", 0: "Leave it out"}, block.is_used
        )
        offered = dict(_columns(block))
        if len(offered) > sheets.MAX_COLUMNS or not (block.columns or _could_be_table(block)):
            return Mapped(block, use, [], [], [])
        taken, free, columns = [], [], roster.Columns()
        for role, label in _ROLES.items():
            name = f"{role.name.lower()}-{n}"
            at = self._chosen(name, (-1, *offered), block.columns.get(role, -1))
            field = self._select(name, label, {-1: "No column", **offered}, at)
            if at is not None and at >= 0:
                columns[role] = at
                taken.append(field)
            else:
                free.append(field)
        block.columns = columns
        unused = [text for at, text in offered.items() if columns and at not in columns.values()]
        return Mapped(block, use, taken, free, unused)

    def _chosen(self, name: str, among: Iterable[int], usual: int | None = None) -> int | None:
        return next((each for each in among if str(each) == self._sent.get(name)), usual)

    def _select(
        self, name: str, label: str, choices: Mapping[int, str], shown: int | None
    ) -> forms.BoundField:
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=list(choices.items()),
            initial=int(shown or 0),
            widget=forms.Select({"id": f"choice-{len(self.fields)}"}),  # A name may have spaces.
        )
        return self[name]


def _could_be_table(block: Block) -> bool:
    return len(block.people) > 1 and any(len(line.cells) > 1 for line in block.people)


def _columns(block: Block) -> Iterator[tuple[int, str]]:
    """Each column by its heading or its letter, with its first cell."""
    firsts = {at: cell for line in block.people[::-1] for at, cell in line.cells.items()}
    for at in sorted(firsts.keys() | block.headings.keys()):
        heading = block.headings.get(at) or f"Column {cells.letter(at)}"
        yield at, cells.quoted([f"{heading} ({firsts.get(at, 'empty')})"])


class NamesForm(forms.Form):
    """A name for each row whose person is new to the club. A member's own name stays."""

    def __init__(self, rows: Sequence[Row], mended: Mapping[str, str]) -> None:
        known = secretary.known_to_the_club(rows)
        new = {row.address: row.name for row in rows if row.address not in known}
        sent = {f"name-{address}": mended.get(address, name) for address, name in new.items()}
        super().__init__(sent, auto_id=False)
        self._rows = rows
        for address in new:
            self.fields[f"name-{address}"] = forms.CharField(
                validators=[_check_name],
                widget=forms.TextInput({"aria-label": f"Name of {address}", "autocomplete": "off"}),
            )

    @staticmethod
    def mended(shown: Sequence[Row], sent: Mapping[str, Any]) -> dict[str, str]:
        """By address, the names that were typed over. The others follow a change of column."""
        typed = ((row, tidy(sent.get(f"name-{row.address}", row.name))) for row in shown)
        return {row.address: name for row, name in typed if name != row.name}

    def field_of(self, row: Row) -> forms.BoundField | None:
        return self[name] if (name := f"name-{row.address}") in self.fields else None

    def rows(self) -> list[Row]:
        names = self.cleaned_data
        return [replace(r, name=names.get(f"name-{r.address}", r.name)) for r in self._rows]


def _check_name(name: str) -> None:
    if problem := members.name_problem(name):
        raise ValidationError(problem)
