"""The steps of which rounds are made. As they stand here, they are the family's usual rules."""
