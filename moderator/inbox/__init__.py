"""Receiving, identifying and reading mail."""
