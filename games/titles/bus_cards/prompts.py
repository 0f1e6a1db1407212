"""What the player to move is asked to do, and the words to do it in."""

from games.rules.view import Choice, Prompt
from games.rules.wording import count, listed
from games.titles.bus_cards import bot, driving, moves
from games.titles.bus_cards.orders import DECK, Done, Drive, Order, Take
from games.titles.bus_cards.position import Position, Step, colours

MOST_DRIVES = 5

_OTHER_CARDS = 'At a stop you may end with "take 1", "take 2" or "take deck"'


def prompt(position: Position) -> Prompt:
    task, legal = moves.TASKS[position.step], moves.legal(position)
    if position.turns_left is not None:
        task += " This is your last turn."
    match position.step:
        case Step.DRIVE:
            return _drive_prompt(position, task)
        case Step.SWAP:
            example = Choice(str(legal[0]), "or any other pair")
            choices = [example, Choice("done", "to swap nothing")]
            empty = f"The streets with no bus are {listed(position.empty_streets())}."
            return Prompt(task, choices, complete=False, notes=[empty])
        case Step.START:
            choices = [_whole_turn(position, order) for order in legal]
            return Prompt(task, choices, complete=False, notes=[f"{_OTHER_CARDS}."])
    notes = ["Your bus goes at the speed of the slowest card aboard."]
    return Prompt(task, [Choice(str(o), meaning(position, o)) for o in legal], notes=notes)


def _drive_prompt(position: Position, task: str) -> Prompt:
    player = position.player
    drives = [Drive(route) for route in driving.distinct_routes(position)]
    drives.sort(key=lambda drive: bot.rating(position, drive), reverse=True)
    notes = [
        f"You are on {player.at}, and may drive up to {count(position.speed(player), 'street')}.",
        f'{_OTHER_CARDS}, or "done" for no card.',
    ]
    if player.aboard:
        notes.append('To let nobody off, add "keep" after the streets.')
    choices = [_whole_turn(position, drive) for drive in drives[:MOST_DRIVES]]
    return Prompt(task, choices, complete=False, notes=notes)


def _whole_turn(position: Position, first: Order) -> Choice:
    """If the order ends at a stop, this adds the face-up card that the bot would take."""
    ahead, outcome = position.copy(), meaning(position, first)
    moves.apply(ahead, first)
    if ahead.turns != position.turns or ahead.step is Step.SWAP:
        return Choice(str(first), outcome)
    seen = [order for order in moves.legal(ahead) if order != Take(DECK)]
    last = max(seen, key=lambda order: bot.rating(ahead, order))
    card = f"a card {meaning(ahead, last)}" if isinstance(last, Take) else "no card"
    return Choice(
        f"{first}, {last}", f"{outcome}, and take {card}" if outcome else f"to take {card}"
    )


def meaning(position: Position, order: Order) -> str:
    match order:
        case Take(card) if card == DECK:
            return "for the unseen top card"
        case Take(card):
            facts = position.cards[card]
            return f"for {count(facts.points, 'point')} at speed {facts.speed}"
        case Done():
            return "to take nothing"
        case Drive(route):
            off = driving.alighting(position, route)
            delivered = [c for c, riding in position.player.aboard.items() if {*riding} <= {*off}]
            points = sum(position.cards[card].points for card in delivered)
            step = moves.step_after(position, route[-1])
            others = [c for c in off if not any(c in colours(card) for card in delivered)]
            actions = [
                f"let off {listed(others)}" if others else "",
                f"deliver {listed(delivered)} for {count(points, 'point')}" if delivered else "",
                f"end at the {position.streets[route[-1]]}" if step else "",
            ]
            return f"to {', '.join(filter(None, actions))}" if any(actions) else ""
    return ""
