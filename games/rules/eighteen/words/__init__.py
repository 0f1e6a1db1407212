"""What players write: the notation, and their own words."""
