"""Backups, restores and upgrades. See docs/backups.md."""
