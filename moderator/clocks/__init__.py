"""Deadlines, reminders, leave and pauses. `play.timekeeper` runs the clocks themselves."""
