"""Gathering the players for a game. Until it begins, such a group is called a table."""

RULE = "Starting a game"
