"""Reads a mail, without using the database or a game's position.

The stages: `mime` parses and decodes, `authors` tells people from programs, `html` and `quotes`
part the sender's words from the quote, `wrapping` rejoins wrapped lines, and `sorting` divides them
into orders, commands and chat with the help of `judge`. `reading` runs these in turn.
"""
