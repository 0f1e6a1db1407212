"""Behind a proxy that provides HTTPS."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support.waiting import PATIENCE


def get(service, path, **headers):
    connection = HTTPConnection(urlsplit(service.url).netloc, timeout=PATIENCE)
    connection.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    connection.close()
    return response


def test_djangos_deployment_checks_are_clean_and_plain_http_is_sent_on(service, post):
    service.mail_through(post).env["TURNPOST_URL"] = "https://games.club.example"

    checked = service.run("check", "--deploy", "--fail-level", "WARNING")
    service.start()
    secure = get(service, "/", Host="games.club.example", X_Forwarded_Proto="https")
    plain = get(service, "/games/", Host="games.club.example", X_Forwarded_Proto="http")

    assert checked.stdout.strip() == "System check identified no issues (2 silenced)."
    assert (secure.status, secure.headers["Strict-Transport-Security"]) == (200, "max-age=31536000")
    assert (plain.status, plain.headers["Location"]) == (301, "https://games.club.example/games/")
    assert get(service, "/", Host="games.club.example").status == 200
