"""The secretary's pages. Importing a module here adds its pages to the panel."""

from moderator.admin.leagues import actions, overview, places, rosters, schedules, to_do  # noqa: F401
