# Sourced by the other scripts: sets $root, and defines `prepare`, which readies .venv.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

prepare() {
    for python in "$root/.venv/bin/python" "${PYTHON:-python3}" python3.15 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            # Standard output belongs to the command that follows.
            "$python" "$root/scripts/install.py" "$1" >&2
            return
        fi
    done
    echo "Turnpost needs Python 3.11 or newer. Install it from python.org and try again." >&2
    return 1
}
