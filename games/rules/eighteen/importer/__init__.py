"""Games from 18xx.games."""
