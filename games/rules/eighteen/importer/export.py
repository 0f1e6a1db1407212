"""Turning an export of 18xx.games into a record, by playing it."""

from typing import TYPE_CHECKING, Any

from games.rules.contract import Setup
from games.rules.eighteen.importer.following import Follower
from games.rules.eighteen.importer.log import Players, actions_that_stand
from games.rules.record import BadRecord, Record, usable_names
from games.rules.refusal import Refusal
from games.rules.wording import listed, with_names

if TYPE_CHECKING:
    from games.rules.eighteen.title import RailwayTitle

_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)


def record_of(title: "RailwayTitle", export: dict[str, Any]) -> Record:
    try:
        options = [*((export.get("settings") or {}).get("optional_rules") or ())]
        unknown = [each for each in options if each not in title.site_options]
        names = usable_names(
            [each["name"] for each in export["players"]], title.grammar.understands
        )
        actions = list(actions_that_stand(export["actions"]))
        players, draws = Players(export["players"], actions), title.site_settings(export, actions)
    except _MALFORMED as error:
        problem = f"This export is incomplete or damaged ({error!r}). Download the game again."
        raise BadRecord(None, problem) from None
    if unknown:
        raise BadRecord(None, f"Turnpost does not play the optional rules {unknown}.")
    if len(names) not in title.seat_counts:
        raise BadRecord(None, f"{title.name} takes {listed(title.seat_counts, 'or')} players.")

    settings = {**{title.site_options[each]: "yes" for each in options}, **draws}
    game = Follower(title.set_up(Setup(len(names), settings, title.rules_version)), players)
    for action in actions:
        if action["type"] == "end_game":  # The players stopped there, and may carry on here.
            break
        where = f"action {action['id']} ({action['type']})"
        try:
            game.follow(action)
        except Refusal as refusal:
            problem = with_names(f"{refusal.rule}: {refusal.problem}", names)
            raise BadRecord(None, f"{where} is not legal. {problem}") from None
        except _MALFORMED as error:
            raise BadRecord(None, f"{where} cannot be read ({error!r}).") from None
    try:
        game.catch_up()
    except Refusal as refusal:
        raise BadRecord(
            None, f"This export stops in the middle of a step. {refusal.problem}"
        ) from None
    return Record(title.slug, names, settings, game.orders)
