"""Leagues: seasons, schedules, standings and ratings."""
