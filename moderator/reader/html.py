"""Converts HTML to the lines that its writer saw, with ">" before quoted lines."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from moderator.reader import mime

MAX_TAGS = 10_000
MAX_WORDS = 5_000  # Between two tags. The parser is slow on a tag with many attributes.

_BLOCK = re.compile(r"address|article|blockquote|br|center|d[dlt]|div|h[1-6r]|li|p|pre|section|tr")
_UNSEEN = frozenset({"head", "title", "style", "script", "template"})
_UNSEEN_STYLE = re.compile(r"display: ?none|mso-list: ?ignore")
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

STRUCK = "\x1a"  # This unprintable mark stands for struck-out text, which is no order.
INDENT = ">\t"  # This marks a line that is set in, with nothing to say that it is a quote.


def of_a_sender(html: str) -> str:
    """Raises `Refusal` past a limit."""
    pieces = html.split("<", MAX_TAGS)
    if len(pieces) > MAX_TAGS or any(len(piece.split()) > MAX_WORDS for piece in pieces):
        raise mime.too_long()
    return to_text(html)


def to_text(html: str) -> str:
    lines, marks = [[""]], [""]
    in_history = False
    # This uses a stack instead of recursion, because the sender chooses how deep the tree is.
    stack: list[tuple[LexborNode | None, str, bool]] = [(LexborHTMLParser(html).body, "", False)]

    def new_line(*, even_if_empty: bool = False) -> None:
        if even_if_empty or any(map(str.strip, lines[-1])):
            lines.append([""])
            marks.append("")

    while stack:
        node, mark, keeps_breaks = stack.pop()
        if node is _END_OF_BLOCK:
            new_line()
        elif node.tag == "-text":
            text = node.text_content or ""
            for index, piece in enumerate(text.split("\n") if keeps_breaks else [text]):
                if index:
                    new_line(even_if_empty=True)
                lines[-1].append(piece)
                marks[-1] = max(marks[-1], ("> " if in_history else mark) * bool(piece.strip()))
        elif node.is_element_node and not (element := _Element(node)).is_unseen:
            if element.is_struck:
                lines[-1].append(STRUCK)
                continue
            in_history |= any(map(_START_OF_HISTORY.search, element.labels))
            if any(map(_SIGNATURE.search, element.labels)):
                new_line()
                lines[-1], marks[-1] = ["--"], "> " if in_history else mark
                new_line()
            if _BLOCK.fullmatch(element.tag):
                new_line(even_if_empty=element.tag == "br")
                stack.append((_END_OF_BLOCK, "", False))
            elif element.tag in ("td", "th"):
                lines[-1].append(" ")
            inside = (max(mark, element.mark), keeps_breaks or element.keeps_breaks)
            stack += [(child, *inside) for child in list(node.iter(include_text=True))[::-1]]
    return "\n".join(
        mark + " ".join("".join(line).split()) for line, mark in zip(lines, marks, strict=True)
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
        return self.tag in _UNSEEN or bool(_UNSEEN_STYLE.search(self._style))

    @property
    def is_struck(self) -> bool:
        return self.tag in ("s", "strike", "del") or "line-through" in self._style

    @property
    def mark(self) -> str:
        """What goes before its lines. The indent button of most apps makes a blockquote too."""
        if self._type == "cite" or any(map(_QUOTE.search, self.labels)):
            return "> "
        if self.tag != "blockquote" or re.search(r"margin: ?(0(px)? ){3}40px", self._style):
            return ""
        return "> " if self.labels or "border-left" in self._style else INDENT

    @property
    def keeps_breaks(self) -> bool:
        return self.tag == "pre" or bool(re.search(r"white-space: ?pre", self._style))
