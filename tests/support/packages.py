"""Packages of titles that come and go, in this process."""

import shutil
from importlib import invalidate_caches
from uuid import uuid4

from games.rules import registry

NIM = "from tests.support.nim.turnpost_nim import Nim\n"


class Shelf:
    """A folder on the path. The registry is as it was once the test ends."""

    def __init__(self, folder):
        self.folder = folder
        self._before = dict(registry.TITLES), list(registry.EARLIER), dict(registry.PACKAGES)

    def put(self, name, code, *classes, version="1.0"):
        """Gives the module's name, which is new each time, as Python keeps what it has imported."""
        module, info = f"title_{uuid4().hex}", self.folder / f"{name}-0.dist-info"
        (self.folder / f"{module}.py").write_text(code)
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        entries = "".join(f"{each} = {module}:{each}\n" for each in classes)
        (info / "entry_points.txt").write_text(f"[turnpost.titles]\n{entries}")
        invalidate_caches()
        return module

    def install(self, *arguments, **options):
        module = self.put(*arguments, **options)
        self.restart()
        return module

    def remove(self, name):
        shutil.rmtree(self.folder / f"{name}-0.dist-info")
        self.restart()

    def restart(self):
        self.forget()
        registry.load_packages()

    def forget(self):
        titles, registry.EARLIER[:], packages = self._before
        for now, before in ((registry.TITLES, titles), (registry.PACKAGES, packages)):
            now.clear()
            now.update(before)
        registry.FAULTS.clear()
