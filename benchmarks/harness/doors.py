"""What `benchmarks.features` times. Each feature is given a size, and returns the thing to do.

The work that Celery would do is done in line, up to the mail's arrival in the built-in mailbox.
"""

import ctypes
import io
import json
import smtplib
import tempfile
from collections.abc import Callable
from email.message import EmailMessage
from email.policy import SMTP
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from openpyxl.styles import Font

from games.models import Game, Player, Source
from games.rules.match import Match, read_setup
from games.rules.record import Record, RecordedOrder
from moderator import members
from moderator.accounts import erasure, tokens
from moderator.corrections import approval
from moderator.corrections.history import RollBack
from moderator.inbox import handling
from moderator.inbox.listener import Listener
from moderator.leagues import roster, secretary
from moderator.leagues.rules import Format, Rules
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import sending
from moderator.play import referee
from moderator.transport import addresses
from tests.support.post import free_port, letter
from tests.support.rosters import workbook

Act = Callable[[], object]

FEATURES: dict[str, tuple[Callable[[int], Act], int]] = {}
TITLE = "1830"  # It has the longest games and the largest map.
PROSE = "the weather on Tuesday was fine and we all went down to the club for a game"

chance, _numbers = Random(), count()
settings.ALLOWED_HOSTS = ["testserver"]
settings.TURNPOST_WEBHOOK_SECRET = "abcdefgh:ijklmnop"
settings.ANYMAIL = {"WEBHOOK_SECRET": settings.TURNPOST_WEBHOOK_SECRET}
settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100_000_000


def feature(name: str, usual: int, *arguments: object) -> Callable[..., Callable[..., Act]]:
    def register(prepare: Callable[..., Act]) -> Callable[..., Act]:
        FEATURES[name] = partial(prepare, *arguments), usual
        return prepare

    return register


def release_memory() -> None:
    """Otherwise what the preparation freed would hide what the feature needs."""
    ctypes.CDLL(None).malloc_trim(0)


def newcomers(many: int) -> list[Player]:
    numbers = [next(_numbers) for _ in range(many)]
    return [members.trusted(f"Member {n}", f"member{n}@example.org") for n in numbers]


def played(orders: int, names: list[str]) -> Record:
    """By the bot, with one order in ten by chance. The game does not end within them."""
    while True:
        title, setup = read_setup(Record(TITLE, names), chance)
        match, moves = Match.begin(title, setup, names), []
        while match.to_move is not None and len(moves) < orders:
            is_wild = chance.random() < 0.1
            order = chance.choice(title.legal(match.position)) if is_wild else None
            moves.append(title.apply(match.position, order or title.bot(match.position)))
        if match.to_move is not None:
            recorded = [RecordedOrder(move.seat, move.order, 0) for move in moves]
            return Record(TITLE, names, setup.settings, recorded)


def game_of(orders: int, players: list[Player] | None = None) -> Game:
    players = players or newcomers(4)
    record = played(orders, [each.name for each in players])
    game = referee.start_game(record, players, source=Source.IMPORT)
    sending.send_now(game.pk)
    return game


def client_of(player: Player) -> Client:
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(player, 'Timing')}"})
    client.force_login(player)
    return client


def mover(game: Game) -> Player:
    return game.holders()[game.to_move].player


def next_order(game: Game) -> str:
    return str(game.rules.bot(game.match().position))


def prose(words: int) -> str:
    return "\n".join(" ".join(chance.choices(PROSE.split(), k=10)) for _ in range(words // 10))


def checked(request: Callable[..., object], *arguments: object, **options: object) -> Act:
    def act() -> None:
        assert request(*arguments, **options).status_code < 400
        work()

    return act


def work() -> None:
    for mail_id in IncomingMail.objects.filter(outcome="waiting").values_list("pk", flat=True):
        handling.handle(mail_id)
    for game_id in set(OutgoingMail.objects.waiting().values_list("game", flat=True)):
        sending.send_now(game_id)
    assert not IncomingMail.objects.filter(outcome="failed").exists()


def reply(game: Game, text: str) -> EmailMessage:
    ours = game.mails.filter(holder__player=mover(game)).latest("pk")
    mail = letter(mover(game).email, text)
    mail.replace_header("To", addresses.reply_address(ours.token))
    return mail


def by_smtp(mail: EmailMessage) -> Act:
    raw, listener = mail.as_bytes(policy=SMTP), Listener("127.0.0.1", free_port())
    listener.start()

    def act() -> None:
        with smtplib.SMTP("127.0.0.1", listener.port) as smtp:
            smtp.ehlo()
            smtp.mail(mail["From"])
            smtp.rcpt(mail["To"])
            smtp.docmd("DATA")
            smtp.send(raw)  # `sendmail` would copy it, in the process that is measured.
            assert smtp.docmd(".")[0] == 250
        listener.stop()
        work()

    return act


def by_webhook(mail: EmailMessage) -> Act:
    sent = {"RawEmail": mail.as_string(), "OriginalRecipient": mail["To"]}
    secret = {"Authorization": "Basic YWJjZGVmZ2g6aWprbG1ub3A="}
    body = json.dumps(sent).encode()
    return checked(Client(headers=secret).post, "/inbound/postmark/", body, "application/json")


def orders_by(door: str, game: Game, text: str) -> Act:
    if door == "mail":
        return by_smtp(reply(game, text))
    client, seen = client_of(mover(game)), game.public_position_number
    if door == "web":
        return checked(client.post, f"/games/{game.pk}/orders/", {"orders": text, "seen": seen})
    sent = {"orders": text, "position_number": seen, "idempotency_key": "timing"}
    return checked(client.post, f"/api/v1/games/{game.pk}/orders/", sent, "application/json")


def command(*arguments: object) -> Act:
    quiet = {"stdout": io.StringIO(), "stderr": io.StringIO()}
    return partial(call_command, *map(str, arguments), **quiet)


def scratch_file(name: str) -> Path:
    return Path(tempfile.mkdtemp(dir=settings.TURNPOST_DATA_DIR), name)


@feature("A move after so many orders, by API", 50, "API")
@feature("A move after so many orders, on the web", 50, "web")
@feature("A move after so many orders, by mail", 50, "mail")
def move(door: str, orders: int) -> Act:
    return orders_by(door, game := game_of(orders), next_order(game))


@feature("A move among so many words, on the web", 10, "web")
@feature("A move among so many words, by mail", 10, "mail")
def move_in_chat(door: str, words: int) -> Act:
    return orders_by(door, game := game_of(150), f"{next_order(game)}\n{prose(words)}")


@feature("A reply that quotes so many words", 4000)
def long_quote(words: int) -> Act:
    game, quoted = game_of(50), prose(words).replace("\n", "\n> ")
    return by_smtp(reply(game, f"{next_order(game)}\n\nOn Monday, Turnpost wrote:\n> {quoted}"))


@feature("A reply with a photo of so many kB, by webhook", 2500, by_webhook)
@feature("A reply with a photo of so many kB, by SMTP", 2500, by_smtp)
def photo(door: Callable[[EmailMessage], Act], kilobytes: int) -> Act:
    mail = reply(game := game_of(50), next_order(game))
    mail.add_attachment(chance.randbytes(1000 * kilobytes), "image", "jpeg", filename="table.jpg")
    return door(mail)


@feature("The ledger of so many orders, by API", 50, "/api/v1/games/{}/ledger/")
@feature("The log of so many orders, on the web", 50, "/games/{}/log/")
@feature("The game's page after so many orders", 50, "/games/{}/")
def page(path: str, orders: int) -> Act:
    game = game_of(orders)
    return checked(client_of(mover(game)).get, path.format(game.pk))


@feature("Rolling back one of so many orders", 50)
def roll_back(orders: int) -> Act:
    game, moderator = game_of(orders), members.first_moderator()
    change = RollBack(game.head_number - 1)

    def act() -> None:
        approval.propose(moderator, game.pk, change, "Why", seen=game.head_number)
        work()

    return act


@feature("A record of so many orders, by `import_game`", 50, "command")
@feature("A record of so many orders, uploaded", 50, "web")
def record_file(door: str, orders: int) -> Act:
    players = newcomers(4)
    text = str(played(orders, [each.name for each in players]))
    if door == "web":
        file = SimpleUploadedFile("game.txt", text.encode())
        return checked(client_of(players[0]).post, "/games/upload/", {"file": file})
    (path := scratch_file("game.txt")).write_text(text)
    return command("import_game", path, *(f"--email={p.name}={p.email}" for p in players))


def league() -> object:
    rules = Rules((Format("bus", 4),), games=3, clock="")
    return secretary.found(f"League {next(_numbers)}", rules, members.first_moderator())


def people(many: int) -> list[list[str]]:
    names = ["".join(chance.choices("aeioubdklmnrst", k=7)).title() for _ in range(many)]
    return [[f"Ann {name}", f"{name.lower()}@example.org"] for name in names]


@feature("A roster of so many, in a workbook with its last row formatted", 50, "formatted")
@feature("A roster of so many, in a workbook", 50, "workbook")
@feature("A roster of so many, pasted", 50, "pasted")
def roster_preview(kind: str, many: int) -> Act:
    def format_last_row(sheet: object) -> None:
        sheet["B1048576"].font = Font(bold=True)

    rows = [["Name", "Email"], *people(many)]
    book = workbook(change=format_last_row if kind == "formatted" else None, Roster=rows)
    sent = {"file": SimpleUploadedFile("roster.xlsx", book)}
    sent = {"text": "\n".join(map(", ".join, rows))} if kind == "pasted" else sent
    (moderator,) = newcomers(1)
    Player.objects.filter(pk=moderator.pk).update(is_moderator=True)
    return checked(client_of(moderator).post, f"/panel/leagues/{league().pk}/roster/", sent)


@feature("Entering so many in a league, and drawing its season", 20)
def season(many: int) -> Act:
    rows, founded = roster.read("\n".join(map(", ".join, people(max(many, 4))))), league()
    moderator = members.first_moderator()
    return lambda: (secretary.enrol(founded, rows, moderator), secretary.begin_now(founded))


@feature("Erasing a member of so many games", 3, "erase")
@feature("`verify_ledger` for so many games", 3, "verify_ledger")
@feature("`backup` of so many games", 3, "backup")
def whole_club(task: str, games: int) -> Act:
    players = newcomers(4)
    for _ in range(games):
        game_of(50, players)
    if task == "erase":
        return partial(erasure.erase, players[0])
    return command(task, *[scratch_file("club.zip")] * (task == "backup"))
