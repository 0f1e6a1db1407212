from django.urls import include, path, re_path

from moderator.api import docs, errors

urlpatterns = [
    path("", include("moderator.api.leagues")),
    path("docs/", docs.browse, name="api-docs"),
    path("schema/", docs.schema, name="api-schema"),
    re_path("", errors.unknown_path, name="api-unknown"),
]
