"""A running game: the referee, automatic moves, standing orders, the clock and agreements."""
