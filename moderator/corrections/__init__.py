"""What a human moderator may do to a game.

A `Change` is plain data. It is planned on a `Draft`, which the panel shows as a preview. `approval`
decides who else must agree, then plans it again under the game's lock and gives it to the referee.
"""
