"""What a human moderator may do to a game."""
