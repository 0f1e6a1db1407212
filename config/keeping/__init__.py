"""Keeping a club's data: backups, restores and upgrades. See docs/keeping.md."""
