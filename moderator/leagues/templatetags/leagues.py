from django import template

from moderator.leagues import points

register = template.Library()
register.filter("points", points.shown)
