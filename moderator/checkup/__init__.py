"""Finding out whether the club's mail works, and saying in plain words what to fix."""
