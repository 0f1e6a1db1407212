"""What players are shown: reports, pictures, clicks and the rules page."""

from collections.abc import Iterator
from itertools import cycle, islice
from xml.etree import ElementTree

from games.rules.contract import AnyTitle, Move
from games.rules.contract.menu import Menu
from games.rules.contract_tests.samples import mover, new_match, random_game, some_positions
from games.rules.match import Match
from games.rules.wording import with_names

ODD_NAMES = ['<image href="/etc/x"/>', "A & B", "{0}", "Łukasz", "W" * 40, "山田"]


class ShowingTests:
    def test_it_has_a_rules_page(self, title: AnyTitle) -> None:
        assert title.rules_text.strip()

    def test_no_report_reads_as_an_order(self, title: AnyTitle, seats: int, seed: int) -> None:
        match, _ = (steps := random_game(title, seats, seed))[-1]
        reports = {line for _, latest in steps for move in latest for line in move.report}

        told = (with_names(line, match.names) for line in reports)

        assert list(filter(title.grammar.resembles_order, told)) == []

    def test_pictures_keep_names_as_text(self, title: AnyTitle, seats: int, seed: int) -> None:
        for match, _, latest in some_positions(title, seats, seed, 6):
            match.names = list(islice(cycle(ODD_NAMES), seats))
            for picture in match.view(latest).pictures:
                tags = {element.tag for element in ElementTree.fromstring(picture.svg).iter()}
                assert not any(tag.endswith("image") for tag in tags)

    def test_a_picture_shows_the_position_that_it_was_asked_for(
        self, title: AnyTitle, seats: int, seed: int
    ) -> None:
        match = new_match(title, seats, seed)
        earlier, asked = match.copy(), match.view()

        for _ in range(5):
            if match.to_move is not None:
                title.apply(match.position, title.bot(match.position))

        assert asked.pictures == earlier.view().pictures

    def test_clicks_give_only_legal_orders_and_reach_all_that_a_legal_order_can(
        self, title: AnyTitle, seats: int
    ) -> None:
        for match, _, menu in _menus(title, seats, most=40):
            orders = []
            for click in menu.leaves():
                ends = (click.amounts[0], click.amounts[-1]) if click.amounts else ("",)
                orders += [f"{click.order} {amount}".strip() for amount in ends]

            reached = [_outcome(match, order) for order in orders]

            assert [o for o in match.legal() if _outcome(match, o) not in reached] == []

    def test_labels_and_spots_tell_clicks_apart_and_spots_are_on_the_views_pictures(
        self, title: AnyTitle, seats: int
    ) -> None:
        for match, latest, root in _menus(title, seats, most=15):
            pictures = {picture.name for picture in match.view(latest).pictures}
            assert {picture.name for picture in root.pictures} <= pictures
            for menu in _within(root):
                labels = [click.label for click in menu.clicks]
                spots = [click.spot for click in menu.clicks if click.spot]
                assert labels
                assert all(labels)
                assert (len(set(labels)), len(set(spots))) == (len(labels), len(spots))
                assert {spot.picture for spot in spots} <= pictures


def _menus(title: AnyTitle, seats: int, most: int) -> Iterator[tuple[Match, list[Move], Menu]]:
    steps = random_game(title, seats, 0)[:-1]
    for match, latest in steps[:6] + steps[:: len(steps) // most + 1]:
        yield match, latest, title.clicks(match.position, latest)


def _within(menu: Menu) -> Iterator[Menu]:
    yield menu
    for click in menu.clicks:
        yield from _within(click.then) if click.then else ()


def _outcome(match: Match, order: str) -> object:
    after = match.copy()
    after.submit(mover(match), [order])
    return after.title.state(after.position, after.names), after.to_move
