"""The secretary's pages. Importing a module here adds its pages to the panel."""

from moderator.admin.leagues import deeds, needs, overview, places, rosters, schedules  # noqa: F401
