import pytest
from django.core.management import CommandError, call_command

from games.models import Game, Player
from tests.support.post import kind
from tests.support.records import BUS, CARDS, Table

EMAILS = ["--email", "Ann=Ann@Example.org", "--email", "Ben=ben@example.org"]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "game.txt").write_text(text)
        return tmp_path / "game.txt"

    return save


def test_replay_prints_the_position_for_a_person(saved, capsys):
    call_command("replay", saved(BUS + "Ann: build pub 15; build pub 16"))

    output = capsys.readouterr().out
    assert "There are pubs at 15 and 16." in output
    assert output.endswith("Ben is to move.\n")


def test_replay_names_the_line_of_an_illegal_order(saved, capsys):
    with pytest.raises(SystemExit, match="1"):
        call_command("replay", saved(BUS + "Ann: build pub 15\nAnn: build pub 3"))

    assert capsys.readouterr().err.startswith('line 5: "build pub 3" is refused. Lowest sites')


def test_a_missing_file_is_named():
    with pytest.raises(CommandError, match=r"Cannot read nowhere\.txt"):
        call_command("replay", "nowhere.txt")


def test_an_imported_game_is_mailed_and_exports_to_the_same_position(club, saved, capsys):
    played = CARDS + "Ann: start 1; take 2\nBen: start 7"

    call_command("import_game", saved(played), *EMAILS, "--name", "Friday")
    game_id = capsys.readouterr().out.split()[-1]
    call_command("export_game", game_id)
    exported = capsys.readouterr().out

    assert [kind(club.latest(name)) for name in ("Ann", "Ben")] == ["update", "turn"]
    assert club.latest("Ben")["Subject"] == f"Your turn: Friday (game {game_id})"
    assert "Ann: take green-blue\n" in exported
    assert Table(exported).position == Table(played).position


def test_a_known_address_is_the_same_member_under_any_name(club, saved):
    call_command("import_game", saved(CARDS), *EMAILS)
    call_command(
        "import_game",
        saved(CARDS.replace("Ann", "Annie")),
        "--bot=Ben",
        "--email=annie=ann@example.org",
    )

    assert Player.objects.count() == 2
    assert Game.objects.latest("pk").match().names == ["Annie", "Ben"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (EMAILS[:2], "No address for Ben"),
        ([*EMAILS, "--email=Cy=cy@example.org"], '"Cy" is not in the record'),
        (["--email=Ann"], "should look like"),
        (["--email=Ann=x@example.org", "--email=Ben=X@example.org"], "one member"),
        (["--email=Ann=turns@turnpost.localhost"], "the club's own address"),
        ([*EMAILS, "--bot=Ben"], "Ben is named twice"),
    ],
)
def test_a_bad_import_says_why_and_leaves_nothing(club, saved, options, message):
    with pytest.raises(CommandError, match=message):
        call_command("import_game", saved(CARDS), *options)

    assert not Player.objects.exists()


def test_an_import_with_an_illegal_order_leaves_nothing(club, saved):
    with pytest.raises(SystemExit):
        call_command("import_game", saved(CARDS + "Ann: start 2"), *EMAILS)

    assert (Player.objects.count(), Game.objects.count(), club.post.mails) == (0, 0, [])


def test_exporting_an_unknown_game_says_so(db):
    with pytest.raises(CommandError, match="There is no game 7"):
        call_command("export_game", 7)


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)

    assert "No changes" in capsys.readouterr().out
