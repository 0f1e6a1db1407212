"""A running game: the referee, automatic moves, the clock, agreements, talk and notes."""
