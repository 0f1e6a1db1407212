"""The schema, and Swagger UI to browse it with."""

from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

schema = SpectacularJSONAPIView.as_view()
browse = TemplateView.as_view(template_name="api/docs.html", http_method_names=["get", "head"])
