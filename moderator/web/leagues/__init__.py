"""The leagues' pages."""
