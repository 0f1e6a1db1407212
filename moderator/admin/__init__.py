"""The moderator's panel."""

from django.contrib.admin import AdminSite

site = AdminSite()
