"""Finding the titles that other packages name in their `turnpost.titles` entry points."""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points

from games.rules.contract import AnyTitle, Title
from games.rules.wording import listed

GROUP = "turnpost.titles"

_SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")  # It is stored, typed in mails, and put in URLs.
# Lists of titles read these, so a title without one would break pages that are not its own.
_FACTS = ("slug", "name", "pitch", "credit", "seat_counts", "rules_version", "grammar")


@dataclass(frozen=True)
class Package:
    """What one installed package has for one title."""

    name: str
    version: str
    versions: list[AnyTitle]  # Of the rules, oldest first.


def find(taken: Container[str]) -> tuple[dict[str, Package], list[str]]:
    """Returns the packages by their title's slug, and a sentence for each that cannot be used."""
    entries: defaultdict[tuple[str, str], list[EntryPoint]] = defaultdict(list)
    for entry in entry_points(group=GROUP):
        assert entry.dist
        entries[entry.dist.name, entry.dist.version].append(entry)

    offers: defaultdict[str, list[Package]] = defaultdict(list)
    faults = []
    for (name, version), own in sorted(entries.items()):
        try:  # All or none, since a game must not go on under another version of its rules.
            titles = _titles(own)
        except (Exception, SystemExit) as error:  # Its code can fail in any way at all.
            said = " ".join(str(error).split())[:300].rstrip(".")
            faults.append(f"The package {name} does not load ({type(error).__name__}: {said}).")
            continue
        for slug, versions in titles.items():
            offers[slug].append(Package(name, version, versions))

    found = {}
    for slug, (first, *others) in offers.items():
        names = listed(each.name for each in (first, *others))
        if slug in taken:
            faults.append(f'Turnpost has its own title "{slug}", so that of {names} is not used.')
        elif others:  # A guess could play the club's games by the wrong rules.
            faults.append(f'The packages {names} each have a title "{slug}". Keep only one.')
        else:
            found[slug] = first
    return found, faults


def _titles(entries: list[EntryPoint]) -> dict[str, list[AnyTitle]]:
    """Entries with one slug are versions of one title's rules."""
    titles: defaultdict[str, list[AnyTitle]] = defaultdict(list)
    for title in sorted(map(_title, entries), key=lambda each: each.rules_version):
        if any(each.rules_version == title.rules_version for each in titles[title.slug]):
            raise ValueError(f'two entries are version {title.rules_version} of "{title.slug}"')
        titles[title.slug].append(title)
    return titles


def _title(entry: EntryPoint) -> AnyTitle:
    kind = entry.load()
    if not (isinstance(kind, type) and issubclass(kind, Title)):
        raise TypeError(f"{entry.value} is not a subclass of Title")
    title = kind()
    if lacking := [fact for fact in _FACTS if not hasattr(title, fact)]:
        raise TypeError(f"{entry.value} has no {listed(lacking, 'or')}")
    if not _SLUG.fullmatch(title.slug):
        raise ValueError(f'the slug "{title.slug}" is not up to 40 of a-z, 0-9, "-" and "_"')
    if not title.seat_counts or title.rules_version < 1:
        raise ValueError(f"{entry.value} needs a seat count, and a rules_version from 1")
    return title
