"""Both of the club's connections, encrypted, with a certificate made for the test."""

import ssl
from dataclasses import replace

import pytest

from config.environment import imap_url
from moderator.inbox import imap
from moderator.models import Outage
from moderator.outbox import outages
from moderator.transport import tls
from tests.support.mail_servers import Dovecot
from tests.support.post import reply_to
from tests.support.provider import Provider, certificate
from tests.support.records import BUS


@pytest.fixture
def files(tmp_path):
    yield certificate(tmp_path)
    tls.context.cache_clear()


def trust(file, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    tls.context.cache_clear()


@pytest.mark.parametrize("setting", ["EMAIL_USE_TLS", "EMAIL_USE_SSL"])
def test_mail_goes_only_to_a_server_that_is_trusted(club, settings, files, monkeypatch, setting):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*files)
    starttls = {"tls_context": context, "require_starttls": True}
    options = starttls if setting == "EMAIL_USE_TLS" else {"ssl_context": context}
    with Provider(**options) as provider:
        provider.configure(settings)
        setattr(settings, setting, True)
        club.start(BUS)
        assert "certificate verify failed" in Outage.current().said
        assert provider.sign_ins == []

        trust(files[0], monkeypatch)
        outages.try_now()

        assert len(provider.mails) == 3


@pytest.mark.slow
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_is_read_only_from_a_server_that_is_trusted(club, files, monkeypatch, security):
    club.start(BUS)
    with Dovecot(certificate=files) as dovecot:
        dovecot.deliver(reply_to(club.latest("Ann"), "build pub 15").as_bytes())
        port = dovecot.tls_port if security == "tls" else dovecot.port
        account = replace(imap_url(dovecot.url), security=security, port=port)
        with pytest.raises(ssl.SSLCertVerificationError), imap.connected(account):
            pass

        trust(files[0], monkeypatch)
        with imap.connected(account) as client:
            imap.collect(client, account)

    assert club.orders == ["build pub 15"]


def test_a_python_with_no_root_certificates_still_has_mozillas(files, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    trust(tmp_path / "none", monkeypatch)

    assert ssl.create_default_context().get_ca_certs() == []
    assert len(tls.context().get_ca_certs()) > 50
