"""Gathering the players for a game, which begins when its last seat is taken.

The caller provides a transaction. A function raises `Refusal`, or returns what to tell the member.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from django.conf import settings
from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from games.models import Game, Player, Source
from games.models.game import MAX_NAME_OF_GAME
from games.rules.contract import AnyTitle
from games.rules.grammar import tidy
from games.rules.record import Record, parse
from games.rules.refusal import Refusal
from games.rules.view import Choice
from games.rules.wording import count, listed
from moderator import members
from moderator.lobby import seating
from moderator.lobby.seating import BOT, HOST
from moderator.models import AddressFlag, OutgoingMail, Proposal, Question
from moderator.outbox import memos
from moderator.outbox.memos import Memo
from moderator.play import referee
from moderator.reader import clock_terms
from moderator.reader.clock_terms import Terms

MAX_INVITATIONS = 20  # From one member in a day.
MAX_TABLES = 50  # From one member in a day.

RULE = "Starting a game"


@dataclass(frozen=True)
class Plan:
    title: AnyTitle
    guests: Sequence[str] = ()  # Addresses.
    bots: int = 0
    seats: int | None = None
    name: str = ""
    clock: Terms | None = None
    options: Sequence[str] = ()  # The setting names of the chosen options.
    is_shuffled: bool = True
    # Each seat has HOST, BOT, a guest's address, or "" for anyone. By default the host is first,
    # then the guests, the open seats and the bots.
    seating: Sequence[str] = ()
    record: Record | None = None  # A game to carry on from.
    rematch_of: Game | None = None


def propose(host: Player, plan: Plan, source: Source) -> tuple[Proposal, str]:
    title, bots = plan.title, plan.bots
    guests = [address for address in dict.fromkeys(plan.guests) if not host.owns(address)]
    named = 1 + len(guests) + bots
    seats = plan.seats or max(named, title.seat_counts.start)
    if seats not in title.seat_counts or named > seats:
        counts = listed(title.seat_counts, "or")
        problem = f"{title.name} takes {counts} players, and with you that makes {named}"
        raise Refusal(RULE, f"{problem} for {count(seats, 'seat')}.")
    name = game_name(plan.name)
    if host.hosted.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= MAX_TABLES:
        raise Refusal(RULE, f"You can start {MAX_TABLES} games a day. Try again tomorrow.")
    proposal = Proposal.objects.create(
        title=title.slug,
        name=name,
        host=host,
        seats=seats,
        is_open=named < seats,
        clock=str(plan.clock or ""),
        settings=_settings(plan),
        is_shuffled=plan.is_shuffled and not plan.record,
        bots=bots,
        rematch_of=plan.rematch_of,
        record=_as_stored(plan.record, title, seats) if plan.record else "",
    )
    proposal.players.add(host)
    invitations = _send_invitations(proposal, guests)
    places: dict[str, str | int] = {HOST: HOST, BOT: BOT, **invitations}
    order = plan.seating or [HOST, *guests, *[""] * (seats - named), *[BOT] * bots]
    proposal.places = [places.get(place) for place in order]
    proposal.save()
    return proposal, _progress(proposal, source)


def game_name(written: str) -> str:
    if len(name := tidy(written)) > MAX_NAME_OF_GAME:
        raise Refusal(RULE, f"A game's name may have {MAX_NAME_OF_GAME} characters.")
    return name.replace(";", ",")  # After a semicolon, its words could read as an order.


def _as_stored(record: Record, title: AnyTitle, seats: int) -> str:
    """Removes the names and pins the rules version, as an upgrade may precede the game's start."""
    unnamed = [f"Seat {number + 1}" for number in range(seats)]
    version = record.rules_version or title.rules_version
    return str(replace(record, players=unnamed, rules_version=version))


def invite(
    host: Player, table: int, guests: Sequence[str], bots: int, source: Source = Source.MAIL
) -> str:
    proposal = _lock(table)
    if proposal.host != host:
        raise Refusal(RULE, f"Only {proposal.host} can invite people to table {table}.")
    if len(guests) + bots > (free := free_seats(proposal)):
        raise Refusal(RULE, f"Table {table} has {count(free, 'free seat')}.")
    _send_invitations(proposal, guests)
    proposal.bots += bots
    proposal.save()
    return _progress(proposal, source)


def join(
    player: Player, table: int, source: Source = Source.MAIL, *, is_invited: bool = False
) -> str:
    proposal = _lock(table)
    if proposal.players.contains(player):
        return standing(proposal)
    theirs = proposal.invitations.open().filter(address__in=members.addresses_of(player))
    is_invited |= bool(theirs.update(settled_at=timezone.now()))
    if not (is_invited or proposal.is_open) or not free_seats(proposal):
        raise Refusal(RULE, f'Table {table} has no open seat. Write "games" for those that do.')
    proposal.players.add(player)
    progress = _progress(proposal, source)
    if proposal.game is None:
        memos.send(proposal.host.email, Memo(f"{player} has joined table {table}", [progress]))
    return progress


def turn_down(player: Player, proposal: Proposal) -> str:
    theirs = proposal.invitations.open().filter(address__in=members.addresses_of(player))
    if not theirs.update(settled_at=timezone.now()):
        raise Refusal(RULE, f"You have no invitation to table {proposal.pk}.")
    return decline(proposal, player.email)


def decline(proposal: Proposal, who: str) -> str:
    table = proposal.pk
    if proposal.closed_at is None:
        advice = f'Reply "invite ADDRESS to {table}", "invite bot to {table}" or "cancel {table}".'
        memo = Memo(f"{known_as(who)} will not play at table {table}", [advice])
        memos.send(proposal.host.email, memo)
    return f"You have no seat at table {table}, and {proposal.host} has been told."


def cancel(player: Player, table: int) -> str:
    """The host calls it off. Anyone else only leaves."""
    proposal = _lock(table)
    if not proposal.players.contains(player):
        raise Refusal(RULE, f"You have no seat at table {table}.")
    if player != proposal.host:
        proposal.players.remove(player)
        return decline(proposal, player.name)
    proposal.closed_at = timezone.now()
    proposal.save()
    for other in proposal.players.exclude(pk=player.pk):
        memos.send(other.email, Memo(f"{player} has called off {proposal}"))
    return f"You have called off {proposal}."


def listed_tables() -> QuerySet[Proposal]:
    """Returns all tables, with their players and open invitations prefetched."""
    people = Prefetch("players", Player.objects.order_by("pk"))
    invited = Prefetch("invitations", Question.objects.open())
    return Proposal.objects.select_related("host").prefetch_related(people, invited).order_by("-pk")


def own_tables(player: Player) -> Q:
    """Matches the tables that a member has joined or is invited to."""
    asked = Question.objects.open().filter(address__in=members.addresses_of(player))
    asked = asked.exclude(proposal=None)
    return Q(pk__in=player.proposals.values("pk")) | Q(pk__in=asked.values("proposal"))


def visible_to(player: Player) -> QuerySet[Proposal]:
    return listed_tables().filter(Q(is_open=True) | own_tables(player))


def free_seats(proposal: Proposal) -> int:
    taken = proposal.bots + proposal.players.count() + proposal.invitations.open().count()
    return proposal.seats - taken


def standing(proposal: Proposal) -> str:
    seated = [*map(str, proposal.players.order_by("pk"))]
    if proposal.bots:
        seated.append(count(proposal.bots, "bot"))
    sentences = [f"At {proposal} so far: {listed(seated)}."]
    if invited := proposal.invitations.open().count():
        sentences.append(f"It waits for the answer to {count(invited, 'invitation')}.")
    if free := free_seats(proposal):
        how = f'any member can take with "join {proposal.pk}"' if proposal.is_open else ""
        sentences.append(f"It has {count(free, 'free seat')}, which {how or 'the host can fill'}.")
    return " ".join(sentences)


def known_as(address: str) -> str:
    """Prefers the member's name, as a host who invited them by name must not see their address."""
    return str(members.with_address(address) or address)


def options_of(proposal: Proposal) -> list[str]:
    return [each.label for each in proposal.rules.options if each.setting in proposal.settings]


def _settings(plan: Plan) -> dict[str, str]:
    offered = {option.setting: option.value for option in plan.title.options}
    for wanted in set(plan.options) - set(offered):
        known = f"Its options are {listed(offered)}." if offered else "It has none."
        raise Refusal(RULE, f'{plan.title.name} has no option "{wanted[:40]}". {known}')
    return {setting: offered[setting] for setting in plan.options}


def _lock(table: int) -> Proposal:
    proposal = Proposal.objects.select_for_update().filter(pk=table, closed_at=None).first()
    if proposal is None:
        raise Refusal(RULE, f"Table {table} is not gathering players. It began or was called off.")
    return proposal


def _send_invitations(proposal: Proposal, guests: Sequence[str]) -> dict[str, int]:
    """Returns the id of each address's invitation."""
    sent = Question.objects.filter(kind=Question.Kind.INVITATION, proposal__host=proposal.host)
    todays = sent.filter(asked_at__gt=timezone.now() - timedelta(days=1))
    if guests and todays.count() + len(guests) > MAX_INVITATIONS:
        raise Refusal(RULE, f"You can invite {MAX_INVITATIONS} people a day. Try again tomorrow.")
    return {address: _send_invitation(proposal, address).pk for address in guests}


def _send_invitation(proposal: Proposal, address: str) -> Question:
    if problem := members.address_problem(address):
        raise Refusal(RULE, problem)
    member = members.with_address(address)
    theirs = members.addresses_of(member) if member else [address]
    is_asked = proposal.invitations.open().filter(address__in=theirs).exists()
    if is_asked or (member and proposal.players.contains(member)):
        raise Refusal(RULE, f"{known_as(address)} is at this table already. Leave them out.")
    if AddressFlag.objects.filter(address=address, kind=AddressFlag.Kind.NO_INVITATIONS).exists():
        advice = 'They can write "join" to the club.'
        raise Refusal(RULE, f"{known_as(address)} wants no invitations. {advice}")
    question = Question.objects.create(
        kind=Question.Kind.INVITATION, address=address, proposal=proposal
    )
    title = proposal.rules
    paragraphs = [
        f"There is a seat for you at {proposal}, a game for {proposal.seats} at "
        f"{settings.TURNPOST_CLUB}. {title.pitch}",
        "It is played by mail. When it is your turn you get a picture of the board, and reply "
        "with your move. You need no password, and nothing to install.",
    ]
    if proposal.record:
        paragraphs.append("It carries on from a record that the host has uploaded.")
    paragraphs += [f"It is played with an option: {option}." for option in options_of(proposal)]
    if proposal.clock:
        paragraphs.append(f"Its time limit is {proposal.clock}.")
    paragraphs.append(f"The invitation is from {proposal.host.email}, and stands for two weeks.")
    choices = [Choice("yes", "to take the seat"), Choice("no", "to decline")]
    what = "a rematch of" if proposal.rematch_of_id else "play"
    memo = Memo(f"{proposal.host} invites you to {what} {title.name}", paragraphs, choices=choices)
    memos.send(address, memo, OutgoingMail.Kind.INVITATION, question)
    return question


def _progress(proposal: Proposal, source: Source) -> str:
    """Starts the game if every seat is taken. Returns what to tell the member."""
    if proposal.players.count() + proposal.bots < proposal.seats:
        return f"{standing(proposal)} The game begins when every seat is taken."
    players = seating.seated(proposal)
    names = seating.names(players)
    header = Record(proposal.title, names, proposal.settings)
    proposal.game = referee.start_game(
        replace(parse(proposal.record), players=names) if proposal.record else header,
        players,
        source=source,
        name=proposal.name,
        practice=bool(proposal.bots),
        clock=clock_terms.read(proposal.clock),
    )
    proposal.closed_at, proposal.record = timezone.now(), ""
    proposal.save()
    return f"Every seat is taken, so {proposal.game} has begun. Its first mail is on its way."
