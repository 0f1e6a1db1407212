"""What the OpenAPI schema cannot work out from the views."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated

from moderator.api.errors import ErrorSerializer


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "moderator.api.access.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From your account page."}


class Operation(AutoSchema):
    def get_auth(self) -> list[dict[str, Any]]:
        """An empty requirement says that a token is optional."""
        super().get_auth()  # This registers the security scheme.
        token: dict[str, Any] = {BearerScheme.name: []}
        is_open = IsAuthenticated not in self.view.permission_classes
        return [token, {}] if is_open and self.method in SAFE_METHODS else [token]

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        error = OpenApiResponse(ErrorSerializer, "Every error has this shape.")
        described = self._get_response_for_code(error, "4XX")  # type: ignore[no-untyped-call]
        return {**super()._get_response_bodies(direction), "4XX": described}
