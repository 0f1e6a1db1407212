"""What has happened since a player's last mail."""

from dataclasses import dataclass

from games.models import Source
from moderator.outbox import defusing
from moderator.outbox.scene import Scene

MAX_NEWS = 60  # Entries. Only the first mail of an imported game should have more.
ROOM_ABOVE_THE_MOVE = 6  # Lines of a phone's screen.
_LETTERS_TO_A_LINE = 46


@dataclass(frozen=True)
class Item:
    text: str
    is_risky: bool
    is_marked: bool  # It concerns the reader.


class News:
    def __init__(self, scene: Scene, after: int, seat: int, *, has_to_share: bool) -> None:
        """With `has_to_share`, long news is split so that the move stays near the top."""
        told = max(after, scene.head_number - MAX_NEWS)
        self.untold = told - after
        self.entries = scene.entries_after(told)
        self.corrections = _corrections(scene, after or scene.latest[0].number - 1)
        rules, lines = scene.game.rules, scene.digest_after(told)
        if {line.named for line in lines} <= set(self.corrections):
            lines = []
        stakes = list(rules.guide.stakes(scene.match, seat))
        paragraphs = defusing.paragraphs([line.named for line in lines], rules)
        self.items = [
            Item(paragraph.text, paragraph.is_risky, line.concerns(seat, stakes))
            for line, paragraph in zip(lines, paragraphs, strict=True)
        ]
        self.has_marks = any(item.is_marked for item in self.items)
        first = self._most_pressing() if has_to_share else range(len(self.items))
        self.first = [item for index, item in enumerate(self.items) if index in first]
        self.rest = [item for index, item in enumerate(self.items) if index not in first]

    def _most_pressing(self) -> set[int]:
        """What concerns the reader, and then the latest, for as long as there is room."""
        chosen, room = set[int](), ROOM_ABOVE_THE_MOVE
        for index in sorted(
            range(len(self.items)), key=lambda n: (not self.items[n].is_marked, -n)
        ):
            room -= 1 + len(self.items[index].text) // _LETTERS_TO_A_LINE
            if room < 0 and chosen:
                break
            chosen.add(index)
        return chosen


def _corrections(scene: Scene, after: int) -> list[str]:
    """Returns the corrections since this entry. They head the mail, even if moves followed."""
    found = [e for e in scene.entries_after(after) if e.source == Source.MODERATOR]
    events = scene.events(found)
    # Some of a moderator's entries, such as a game's start, are not corrections.
    causes = {entry.cause for entry, event in zip(found, events, strict=True) if event.why}
    told = [event for entry, event in zip(found, events, strict=True) if entry.cause in causes]
    return [line for event in told[-MAX_NEWS:] for line in event.lines]
