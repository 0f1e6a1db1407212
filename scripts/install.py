"""Make sure that .venv holds a requirements file, at the versions in constraints.txt."""

import fcntl
import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL).returncode == 0


def install(requirements: str) -> None:
    print(f"Installing {requirements} into .venv. This takes about a minute, once.", flush=True)
    has_pip = PYTHON.exists() and (VENV / "bin" / "pip").exists()
    if not has_pip and not succeeds(sys.executable, "-m", "venv", VENV):
        sys.exit("Could not create .venv. On Debian or Ubuntu, install python3-venv and try again.")
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not succeeds(PYTHON, *pip, "-r", requirements, "-c", "constraints.txt"):
        sys.exit(
            "Could not install the libraries, and pip says why above. If it could not connect, "
            "check the network. If it tried to build one, this Python is too new for that "
            "library: install the Python before it, delete .venv and try again with "
            "PYTHON=python3.N in front of the command."
        )


def main(requirements: str) -> None:
    lists = [ROOT / name for name in ("requirements.txt", requirements, "constraints.txt")]
    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in lists)).hexdigest()
    stamp = VENV / f"{requirements}.installed"
    VENV.mkdir(exist_ok=True)
    with (VENV / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two scripts may start at once in a fresh clone.
        if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
            install(requirements)
            stamp.write_text(wanted)


if __name__ == "__main__":
    main(sys.argv[1])
