"""Input validation, pagination, the limit on request size, and throttling."""

from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from rest_framework import exceptions, pagination, parsers, permissions, serializers, throttling
from rest_framework.request import Request

from moderator.api.errors import ApiError

MAX_BODY = 65_536
MAX_NUMBER = 2**31 - 1  # The largest PostgreSQL integer.


def checked(kind: type[serializers.Serializer[Any]], sent: Any) -> dict[str, Any]:
    """Returns the validated data of a body or a query string. Raises `ValidationError`."""
    serializer = kind(data=sent)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def number(least: int = 1, most: int = MAX_NUMBER, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, **options)


class Pages(pagination.PageNumberPagination):
    page_size, max_page_size = 50, 500
    page_size_query_param = "page_size"
    page_size_query_description = f"{page_size} unless given, and {max_page_size} at most."


class SmallJson(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        body = stream.read(MAX_BODY + 1)
        if len(body) > MAX_BODY:
            problem = f"A request may have {MAX_BODY:,} bytes."
            raise ApiError(413, "too_large", "Limits", problem, "Send less at a time.")
        try:  # JSON is UTF-8 whatever the header says, and some editors add a byte order mark.
            return super().parse(BytesIO(body), media_type, {"encoding": "utf-8-sig"})
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None


class MailingThrottle(throttling.UserRateThrottle):
    """A far lower rate for the calls that send mail to other people."""

    scope = "tables"

    def allow_request(self, request: Request, view: Any) -> bool:
        return request.method in permissions.SAFE_METHODS or super().allow_request(request, view)
