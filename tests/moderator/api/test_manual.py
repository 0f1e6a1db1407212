"""The schema, its page and the manual's bot, each used as a programmer would use it."""

import os
import re
import subprocess
import sys

import pytest
from django.core.management import call_command
from playwright.sync_api import expect
from rest_framework.throttling import SimpleRateThrottle

from games import audit
from games.models import Game, LedgerEntry
from games.rules.registry import TITLES
from tests.support.api import Caller
from tests.support.browser import faults
from tests.support.leagues import Organiser
from tests.support.pages import start
from tests.support.records import BUS, CARDS, ROOT

# More for a longer hunt: FUZZ_EXAMPLES=300 scripts/test -n0 -s -k schemathesis
EXAMPLES = os.environ.get("FUZZ_EXAMPLES")


def run(*command, cwd=None, **env):
    env = os.environ | {"NO_PROXY": "127.0.0.1"} | env
    done = subprocess.run(
        [sys.executable, *command], env=env, cwd=cwd, capture_output=True, text=True, timeout=1200
    )
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
    return done.stdout


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")

    assert "/api/v1/games/{id}/orders/" in (tmp_path / "schema.yaml").read_text()


def test_the_documented_bot_finishes_a_game(site):
    (bot,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text())

    said = run("-c", bot, TURNPOST_URL=site.url, TURNPOST_TOKEN=Caller("Ann").key)

    game = Game.objects.get()
    audit.verify(game.pk)
    name, standing = game.match().ranking()[0]
    assert f"{name}: place 1, score {standing.score}" in said
    assert game.entries.filter(source="api").count() > 3
    assert len(list(filter(None, bot.splitlines()))) <= 30


@pytest.mark.backend
@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_answer_off_the_schema(
    site, tmp_path, monkeypatch, time_machine
):
    monkeypatch.setattr(
        "moderator.jobs.queueing.enqueue", lambda *_: None
    )  # Mail stays in the outbox.
    for scope in SimpleRateThrottle.THROTTLE_RATES:
        monkeypatch.setitem(SimpleRateThrottle.THROTTLE_RATES, scope, None)
    organiser = Organiser(time_machine)
    organiser.begin("Ann Ben Cy Dee")
    organiser.play_out()
    ann, railway = Caller("Ann"), "title: 18chesapeake\nplayers: Ann, Ben, Cy"
    games = [start(text, bots=["Ben", "Cy"]) for text in (BUS, CARDS, railway, CARDS + "! end")]
    tables = [Caller(name).post("tables/", title="bus").json()["id"] for name in ("Ann", "Ben")]
    # Left to itself, it would seldom hit on a game that exists, let alone a legal order.
    orders = [order for game in games for order in game.match().legal()[:5]]
    (tmp_path / "schemathesis.toml").write_text(f"""
        generation.max-examples = {EXAMPLES or 8}
        [dictionaries]
        ids.values = {[game.pk for game in games] + tables + [ann.player.pk]}
        leagues.values = [{organiser.league.pk}]
        slugs.values = {list(TITLES)}
        orders.values = {orders}
        first.values = [1]
        [parameters]
        "path.id" = {{ dictionary = "ids", probability = 0.9 }}
        "path.slug" = {{ dictionary = "slugs", probability = 0.7 }}
        "path.number" = {{ dictionary = "first", probability = 0.7 }}
        "body.orders" = {{ dictionary = "orders", probability = 0.5 }}
        "body.position_number" = {{ dictionary = "first", probability = 0.7 }}
        [[operations]]
        include-tag = "leagues"
        parameters."path.id" = {{ dictionary = "leagues", probability = 0.9 }}
    """)

    report = run(
        *("-m", "schemathesis.cli", "run", f"{site.url}/api/v1/schema/", "--seed=1"),
        f"--header=Authorization: Bearer {ann.key}",
        f"--phases={'coverage,fuzzing,stateful' if EXAMPLES else 'fuzzing'}",
        "--checks=not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance",
        "--generation-database=none",
        "--suppress-health-check=all",
        cwd=tmp_path,
    )

    played = LedgerEntry.objects.filter(source="api", kind="order").count()
    print(report, f"{played} orders were played")
    assert int(re.search(r"(\d+) generated", report)[1]) > 100
    for game in Game.objects.all():
        audit.verify(game.pk)


def test_a_call_can_be_tried_on_the_docs_page(site, phone):
    key, asked = Caller("Ann").key, []
    phone.on("request", lambda request: asked.append(request.url))
    site.visit(phone, "/api/v1/docs/")

    phone.get_by_role("button", name="Authorize", exact=True).click()
    phone.locator(".modal-ux input").fill(key)
    phone.get_by_role("button", name="Apply credentials").click()
    phone.locator(".modal-ux .btn-done").click()
    phone.get_by_text("The member whose token this is").click()
    phone.get_by_role("button", name="Try it out").click()
    phone.get_by_role("button", name="Execute").click()

    expect(phone.locator(".live-responses-table")).to_contain_text("ann@example.org")
    for summary in ("List games", "Create a game"):
        phone.get_by_text(summary).click()
        phone.get_by_role("button", name="Try it out").click()
    assert faults(phone) == []
    assert all(url.startswith((site.url, "data:", "blob:")) for url in asked)
