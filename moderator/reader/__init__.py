"""Reading a mail, with no database and no position.

The stages: `mime` parses and decodes, `authors` tells people from programs, `html` and `quotes`
leave what the sender wrote, `wrapping` mends its lines, and `sorting` parts them into orders,
commands and chat, as `judge` sees each. `reading` runs these in turn.
"""
