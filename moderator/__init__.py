"""Who runs the games: the referee, its doors, and its post."""
