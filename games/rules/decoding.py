"""The one place where the bytes of a record, a roster, a mail or a setting become text."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from bs4.dammit import UnicodeDammit


def text_of(data: bytes, *encodings: str) -> str:
    """Reads by a byte order mark, or else by the first encoding that fits, ending with Windows'."""
    if data in (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE):  # The library misreads empty text.
        return ""
    return UnicodeDammit(data, user_encodings=[*encodings, "utf-8", "cp1252"]).unicode_markup or ""
