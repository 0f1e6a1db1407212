"""Games that people played on 18xx.games, played again through the service's SMTP listener."""

import json
from itertools import takewhile

import pytest

from games.rules.playing import loading
from tests.support.post import address, kind, recipient, reply_to
from tests.support.records import Table
from tests.support.waiting import eventually


@pytest.mark.parametrize(
    "name", ["18chesapeake-otr/real-179786", "1889/real-962", "1830/real-210011"]
)
def test_a_real_game_is_played_by_mail_to_its_recorded_end(shared, service, post, name):
    export = (shared / "exports" / f"{name}.json").read_bytes()
    record = loading.load(export)
    header, names = str(record).partition("\n\n")[0], record.players
    match, played = Table(header).match, 0
    service.env["TURNPOST_PICTURES"] = "off"  # They would double the time.
    service.mail_through(post).start()
    game = service.import_game(header, *names)

    def latest(seat, orders):
        own = (mail for mail in reversed(post.mails) if recipient(mail) == address(names[seat]))
        mail = next(own, None)
        assert mail is None or kind(mail) != "refused", mail.get_body("plain").get_content()
        return mail if mail and int(mail["X-Turnpost-Orders"]) >= orders else None

    sent = 0
    while True:
        upto = int(eventually(lambda sent=sent: latest(0, sent))["X-Turnpost-Orders"])
        list(match.replay(record.orders[played:upto]))  # This has the forced moves too.
        if match.to_move is None:
            break
        seat, turn = record.orders[upto].seat, match.title.turn(match.position)

        def is_in_the_reply(order, seat=seat, turn=turn):
            is_own = order.seat == seat and match.title.turn(match.position) == turn
            return is_own and list(match.replay([order]))

        lines = [order.text for order in takewhile(is_in_the_reply, record.orders[upto:])]
        mail = eventually(lambda seat=seat, upto=upto: latest(seat, upto))
        service.send(reply_to(mail, "\n".join(lines)))
        played = sent = upto + len(lines)

    final = Table(service.run("export_game", game).stdout).match
    results = json.loads(export)["result"]
    assert [each.score for each in final.result] == [
        results[str(player["id"])] for player in json.loads(export)["players"]
    ]
    assert kind(eventually(lambda: latest(1, len(record.orders)))) == "result"
