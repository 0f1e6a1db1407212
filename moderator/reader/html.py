"""Converts HTML to the lines that its writer saw, with ">" before quoted lines."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from moderator.reader import mime

MAX_TAGS = 10_000
MAX_WORDS = 5_000  # Between two tags. The parser is slow on a tag with many attributes.

_BLOCK = re.compile(r"address|article|blockquote|br|center|d[dlt]|div|h[1-6r]|li|p|pre|section|tr")
# Struck-out text is an order that was taken back.
_UNSEEN = frozenset({"head", "title", "style", "script", "template", "s", "strike", "del"})
_UNSEEN_STYLE = re.compile(r"display: ?none|line-through|mso-list: ?ignore")
_SIGNATURE = re.compile(r"\b(gmail_signature|moz-signature|protonmail_signature_block)\b")
# Gmail's own wrapper is not among these, as it holds inline answers too.
_QUOTE = re.compile(
    r"yahoo_quoted|moz-forward-container|zmail_extra|ntes-mailmaster-quote|^(quote|quoted-content)$"
    r"|mail-editor-reference-message-container|olk_src_body_section|tutanota_quote"
    r"|messagereplysection"
)
# Outlook puts the earlier mail after one of these, and not inside it.
_START_OF_HISTORY = re.compile(r"^(x_)*(divrplyfwdmsg|stopspelling|zwchr)$")

_END_OF_BLOCK = None


def to_text(html: str) -> str:
    """Raises `Refusal` past a limit."""
    pieces = html.split("<", MAX_TAGS)
    if len(pieces) > MAX_TAGS or any(len(piece.split()) > MAX_WORDS for piece in pieces):
        raise mime.too_long()
    lines, quoted = [[""]], [False]
    in_history = False
    # This uses a stack instead of recursion, because the sender chooses how deep the tree is.
    stack: list[tuple[LexborNode | None, bool, bool]] = [
        (LexborHTMLParser(html).body, False, False)
    ]

    def new_line(*, even_if_empty: bool = False) -> None:
        if even_if_empty or any(map(str.strip, lines[-1])):
            lines.append([""])
            quoted.append(False)

    while stack:
        node, in_quote, keeps_breaks = stack.pop()
        if node is _END_OF_BLOCK:
            new_line()
        elif node.tag == "-text":
            text = node.text_content or ""
            for index, piece in enumerate(text.split("\n") if keeps_breaks else [text]):
                if index:
                    new_line(even_if_empty=True)
                lines[-1].append(piece)
                quoted[-1] |= (in_quote or in_history) and bool(piece.strip())
        elif node.is_element_node and not (element := _Element(node)).is_unseen:
            in_history |= any(map(_START_OF_HISTORY.search, element.labels))
            if _BLOCK.fullmatch(element.tag):
                new_line(even_if_empty=element.tag == "br")
                stack.append((_END_OF_BLOCK, False, False))
            elif element.tag in ("td", "th"):
                lines[-1].append(" ")
            inside = (in_quote or element.is_quote, keeps_breaks or element.keeps_breaks)
            stack += [(child, *inside) for child in list(node.iter(include_text=True))[::-1]]
    return "\n".join(
        ("> " if is_quoted else "") + " ".join("".join(line).split())
        for line, is_quoted in zip(lines, quoted, strict=True)
    )


class _Element:
    def __init__(self, node: LexborNode) -> None:
        found = node.attributes
        self.tag = node.tag or ""
        self._style, self._type, self._class, *names = (
            (found.get(name) or "").lower() for name in ("style", "type", "class", "id", "name")
        )
        self.labels = [label for label in (self._class, *names) if label]

    @property
    def is_unseen(self) -> bool:
        is_hidden = _UNSEEN_STYLE.search(self._style) or _SIGNATURE.search(self._class)
        return self.tag in _UNSEEN or bool(is_hidden)

    @property
    def is_quote(self) -> bool:
        if self.tag == "blockquote":  # The indent button of Gmail and Apple Mail makes these too.
            is_indent = re.search(r"margin: ?0(px)? 0(px)? 0(px)? 40px", self._style)
            return not is_indent or self._type == "cite"
        return any(map(_QUOTE.search, self.labels))

    @property
    def keeps_breaks(self) -> bool:
        return self.tag == "pre" or bool(re.search(r"white-space: ?pre", self._style))
