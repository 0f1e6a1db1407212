import pytest

from config import environment as env
from config.backups import release
from games.rules import registry


@pytest.fixture
def folder(settings, tmp_path, monkeypatch):
    """A data folder of the test's own, in which this version has already run."""
    settings.TURNPOST_DATA_DIR = folder = tmp_path / "data"
    folder.mkdir()
    (folder / "secret_key").write_text(settings.SECRET_KEY)
    monkeypatch.setattr(env, "saved", {})
    release.note_checked()
    return folder


@pytest.fixture
def install(monkeypatch):
    """Put other code in the place of a title, as an upgrade does."""

    def install(title, *earlier):
        monkeypatch.setitem(registry.TITLES, title.slug, title)
        monkeypatch.setattr(registry, "EARLIER", [*registry.EARLIER, *earlier])
        monkeypatch.setattr(release, "fingerprint", lambda: type(title).__name__)

    return install
