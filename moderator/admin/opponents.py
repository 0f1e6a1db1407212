"""A moderator who plays must not learn an opponent's move from the panel before making theirs."""

from games.models import Game, Player
from games.rules.refusal import Refusal
from moderator import members
from moderator.admin import readings
from moderator.models import IncomingMail

HIDDEN = "You play against its sender, so that is not shown here."


def sent(mail: IncomingMail, moderator: Player, game: Game | None = None) -> bool:
    """Whether the mail may be another player's, for a running game of the moderator's.

    `game` is one that the mail's orders are about to be read for.
    """
    author, games = _author(mail), [game.pk] if game else []
    if mail.in_reply_to and mail.in_reply_to.game_id:
        games.append(mail.in_reply_to.game_id)
    elif author:
        games += author.tenures.in_play().values_list("seat__game", flat=True)
    own = moderator.tenures.filter(seat__game__in=games, seat__game__to_move__isnull=False)
    return author != moderator and own.exists()


def shown(mail: IncomingMail, moderator: Player) -> readings.Shown:
    return readings.outcome_only(mail, HIDDEN) if sent(mail, moderator) else readings.shown(mail)


def orders_to_enter(mail: IncomingMail, game: Game, moderator: Player) -> list[str]:
    """Of an opponent's orders, returns only a move that is due, as all will see that next."""
    orders = readings.orders_for(mail, game)
    return orders if not sent(mail, moderator, game) or _is_due(mail, game, orders) else []


def _is_due(mail: IncomingMail, game: Game, orders: list[str]) -> bool:
    author = _author(mail)
    seat = game.seat_of(author and author.pk, game.holders())
    if seat is None or mail.outcome not in mail.STUCK or mail.game_id not in (None, game.pk):
        return False
    try:
        return not game.match().submit(seat.seat.number, orders).kept
    except Refusal:
        return False


def _author(mail: IncomingMail) -> Player | None:
    ours = mail.in_reply_to
    return ours.holder.player if ours and ours.holder else members.with_address(mail.sender)
