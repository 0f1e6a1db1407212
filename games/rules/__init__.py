"""The rules of every title: plain Python, with no Django, clock or I/O. Start at `contract`."""
