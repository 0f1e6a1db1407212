"""What the player to move is asked to do, and the words to do it in."""

from games.rules.bus_cards import driving, moves
from games.rules.bus_cards.orders import DECK, Done, Drive, Order, Take
from games.rules.bus_cards.position import Position, Step, colours
from games.rules.view import FEW, Choice, Prompt
from games.rules.wording import count, listed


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
            notes = ['To save a mail, put "take 1", "take 2" or "take deck" on the next line.']
        case _:
            notes = ["Your bus goes at the speed of the slowest card aboard."]
    return Prompt(task, [Choice(str(o), meaning(position, o)) for o in legal], notes=notes)


def _drive_prompt(position: Position, task: str) -> Prompt:
    player = position.player
    drives = [Drive(route) for route in driving.distinct_routes(position)]
    drives.sort(key=lambda drive: _interest(position, drive), reverse=True)
    notes = [
        f"You are on {player.at}, and may drive up to {count(position.speed(player), 'street')}. "
        "Any other way within that will do too.",
        'If you end on a stop, save a mail with "take 1", "take 2", "take deck" or "done" '
        "on the next line.",
    ]
    if player.aboard:
        notes.append('To let nobody off, add "keep" after the streets.')
    choices = [Choice(str(drive), meaning(position, drive)) for drive in drives[:FEW]]
    return Prompt(task, choices, notes=notes)


def _interest(position: Position, drive: Drive) -> tuple[int, bool]:
    waits = moves.step_after(position, drive.route[-1]) is not None
    return len(driving.alighting(position, drive.route)), waits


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
            step = moves.step_after(position, route[-1])
            others = [c for c in off if not any(c in colours(card) for card in delivered)]
            deeds = [
                f"let off {listed(others)}" if others else "",
                f"deliver {listed(delivered)}" if delivered else "",
                f"end at the {position.streets[route[-1]]}" if step else "",
            ]
            return f"to {', '.join(filter(None, deeds))}" if any(deeds) else ""
    return ""
