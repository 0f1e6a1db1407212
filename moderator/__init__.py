"""Running the games: the referee, and the mail, pages and API through which members reach it."""
