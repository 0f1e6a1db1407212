"""A real Dovecot and a real Postfix, each on loopback with a folder of its own."""

import getpass
import grp
import imaplib
import os
import shutil
import smtplib
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.post import free_port
from tests.support.waiting import PATIENCE, eventually

IS_ROOT = os.geteuid() == 0


def _program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/usr/local/sbin")
    return found or pytest.skip(f"{name} is not installed")


def _folder():
    """Not pytest's, which the servers' own users cannot enter."""
    folder = Path(tempfile.mkdtemp(prefix="turnpost-"))
    folder.chmod(0o755)
    return folder


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


class Dovecot:
    """One mailbox. Its password is also the OAuth access token that it accepts."""

    password = "s3cret/with@odd:signs"

    def __init__(self, certificate=None, settings=""):
        self._certificate, self._settings, self.tls_port = certificate, settings, free_port()

    def __enter__(self):
        self._program, self.folder, self.port = _program("dovecot"), _folder(), free_port()
        me, group = getpass.getuser(), grp.getgrgid(os.getgid()).gr_name
        owner = "uid=nobody gid=nogroup" if IS_ROOT else f"uid={me} gid={group}"
        unprivileged = f"""
            default_internal_user = {me}
            default_internal_group = {group}
            default_login_user = {me}
        """
        encryption = "ssl = no"
        if self._certificate:
            encryption = "ssl_cert = <{}\nssl_key = <{}".format(*self._certificate)
        (self.folder / "mail").mkdir()
        (self.folder / "mail").chmod(0o777)
        (self.folder / "dovecot.conf").write_text(f"""
            base_dir = {self.folder}/run
            state_dir = {self.folder}/state
            log_path = {self.folder}/log
            mail_location = maildir:{self.folder}/mail/box
            protocols = imap
            listen = 127.0.0.1
            {encryption}
            {self._settings}
            auth_mechanisms = plain xoauth2
            auth_failure_delay = 0
            mailbox_idle_check_interval = 1s
            {"" if IS_ROOT else unprivileged}
            passdb {{
              driver = static
              args = password={self.password}
            }}
            userdb {{
              driver = static
              args = {owner} home={self.folder}/mail
            }}
            service anvil {{
              chroot =
            }}
            service imap-login {{
              chroot =
              inet_listener imap {{
                port = {self.port}
              }}
              inet_listener imaps {{
                port = {self.tls_port if self._certificate else 0}
              }}
            }}
            namespace inbox {{
              inbox = yes
              mailbox Rubbish {{
                special_use = \\Junk
                auto = create
              }}
            }}
        """)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        print((self.folder / "log").read_text()[-2000:])
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def url(self):
        return f"imap://turns:s3cret%2Fwith%40odd%3Asigns@127.0.0.1:{self.port}"

    def start(self):
        self._process = subprocess.Popen([self._program, "-F", "-c", self.folder / "dovecot.conf"])
        eventually(lambda: _listens(self.port))

    def stop(self):
        self._process.terminate()
        self._process.wait(PATIENCE)

    def deliver(self, raw, at=None, folder="INBOX"):
        with self.session() as imap:
            assert imap.append(folder, None, at, raw)[0] == "OK"

    def set_readable(self, words, is_readable):
        """The server still lists a mail whose file it cannot open."""
        with self.session() as imap:
            imap.select()  # This moves the files to their last place.
        for path in (self.folder / "mail" / "box" / "cur").iterdir():
            path.chmod(0o644)
            if words in path.read_bytes() and not is_readable:
                path.chmod(0)

    def renumber(self):
        """What a restore from backup does: the same mails, under a new UIDVALIDITY."""
        self.stop()
        for index in (self.folder / "mail" / "box").glob("dovecot*"):
            index.unlink()
        (self.folder / "mail" / "box" / "dovecot-uidlist").write_text("3 V12345 N1\n")
        (self.folder / "mail" / "box" / "dovecot-uidlist").chmod(0o666)
        self.start()

    @contextmanager
    def session(self):
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=PATIENCE) as imap:
            imap.login("turns", self.password)
            yield imap


class Postfix:
    """Passes the club's mail to LMTP and the players' to the post office. Nothing else leaves."""

    def __init__(self, post):
        self._post = post
        self.port, self.lmtp_port = free_port(), free_port()

    def __enter__(self):
        if not (IS_ROOT or os.environ.get("CI")):
            pytest.skip("Postfix starts only as root")
        self._program, self.folder = _program("postfix"), _folder()
        (self.folder / "queue").mkdir()
        (self.folder / "main.cf").write_text(f"""\
compatibility_level = 3.6
queue_directory = {self.folder}/queue
data_directory = {self.folder}/data
maillog_file = {self.folder}/log
maillog_file_prefixes = {self.folder}
myhostname = mx.turnpost.localhost
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mydestination =
alias_maps =
recipient_delimiter = +
relay_domains = turnpost.localhost
relay_transport = lmtp:inet:[127.0.0.1]:{self.lmtp_port}
transport_maps = inline:{{example.org=smtp:[127.0.0.1]:{self._post.port}}}
default_transport = error
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
lmtp_dns_support_level = disabled
queue_run_delay = 1s
minimal_backoff_time = 1s
maximal_backoff_time = 1s
""")
        daemons = {"rewrite": "trivial-rewrite", "defer": "bounce", "trace": "bounce"}
        daemons |= {"retry": "error"}
        daemons |= {name: name for name in ("bounce", "smtp", "lmtp", "error", "scache", "anvil")}
        (self.folder / "master.cf").write_text(
            f"127.0.0.1:{self.port} inet n - n - - smtpd\n"
            "cleanup unix n - n - 0 cleanup\n"
            "qmgr unix n - n 1 1 qmgr\n"
            "flush unix n - n - 0 flush\n"
            "proxymap unix - - n - - proxymap\n"
            "postlog unix-dgram n - n - 1 postlogd\n"
            + "".join(f"{name} unix - - n - 0 {daemon}\n" for name, daemon in daemons.items())
        )
        os.utime(self.folder / "main.cf", (0, 0))  # Postfix waits while the file is fresh.
        self._as_root(self._program, "-c", self.folder, "start")
        eventually(lambda: _listens(self.port))
        return self

    def __exit__(self, *_):
        self._as_root(self._program, "-c", self.folder, "stop")
        self._as_root("tail", "-n", "20", self.folder / "log")
        self._as_root("rm", "-rf", self.folder)

    def send(self, message):
        with smtplib.SMTP("127.0.0.1", self.port, "example.org", timeout=PATIENCE) as smtp:
            smtp.send_message(message)

    def _as_root(self, *command):
        subprocess.run([*([] if IS_ROOT else ["sudo", "-n"]), *command], check=True)
