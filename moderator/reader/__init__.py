"""Reading a mail, with no database and no position.

The stages: `mime` parses and decodes, `authors` tells people from programs, `html` and `quotes`
leave what the sender wrote, and `reading` sorts that into orders, commands and chat.
"""
