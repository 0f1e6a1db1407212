"""Playing on a match: standing orders, trials, look-ups, and loading a file that a user brings."""
