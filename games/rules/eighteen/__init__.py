"""The engine of the 18xx family. It names no title: each gives it a `Design`.

A design has a title's numbers, its map, the powers of its privates, and each round as a list of
`steps`. A title that plays differently puts in a different step. `moves` hands each order to the
step that takes it, and `rounds` goes from one round to the next.

All else is built from the design: `words` (the grammar, and players' own words), `show` (mails,
pages and pictures), `standing` orders, the `bot`, and the `importer` for 18xx.games.
`title` puts them together. Hexes, routes and the market's grid are in `rails`.
"""
