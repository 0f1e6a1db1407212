"""A game's page, and all that is done from it."""
