"""Reads a reply in the player's own words, with the position in view.

A title's `Lexicon` says what each word can mean, and a `Gloss` describes each legal order.
`clauses` groups the words and notes which are denied, supposed or about someone else. `search`
finds the sequences of orders that account for most words. `doubts` and `talk` list the reasons not
to trust the best one, and `verdict` decides whether to play, ask, refuse or treat it all as talk.
`conditions` finds the "when" that makes a standing order of an order that needs no turn.
"""
