"""One folder for each title. `games.rules.registry` loads them by name."""
