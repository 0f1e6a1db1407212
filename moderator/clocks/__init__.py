"""Deadlines, reminders, leave and pauses. `moderator.timekeeper` runs the clocks themselves."""
