from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from moderator.leagues import export


def csv_file(name: str, rows: Iterable[export.Row]) -> HttpResponse:
    disposition = content_disposition_header(True, f"{slugify(name)}.csv") or ""
    headers = {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": disposition}
    return HttpResponse(export.as_csv(rows), headers=headers)
