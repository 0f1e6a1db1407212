"""The one place where the bytes of a record, a roster, a mail or a setting become text."""

import codecs

import webencodings

WESTERN = "windows-1252"


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(WESTERN, "replace"), error.end


codecs.register_error(WESTERN, _as_western)


def text_of(data: bytes, charset: str | None = None) -> str:
    """Reads as a browser does: by a byte order mark, or else by the charset's label.

    Programs mix up UTF-8 and Western European, so under either label both are understood.
    """
    known = webencodings.lookup(charset or WESTERN)
    encoding = known if known and known.name != WESTERN else webencodings.UTF8
    return str(webencodings.decode(data, encoding, errors=WESTERN)[0])
