from django.urls import include, path

from moderator.admin import site
from moderator.inbox import webhooks

urlpatterns = [
    path("", include("moderator.web.urls")),
    path("account/", include("moderator.web.account.urls")),
    path("leagues/", include("moderator.web.leagues.urls")),
    path("api/v1/", include("moderator.api.urls")),
    path("panel/", site.urls),
    path("inbound/<str:provider>/", webhooks.inbound, name="inbound"),
    # Mailgun posts the raw mail only to a URL that ends in "mime".
    path("inbound/mailgun/mime", webhooks.inbound, {"provider": "mailgun"}),
]
