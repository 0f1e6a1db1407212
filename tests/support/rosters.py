"""People for a roster, workbooks to put them in, and its forms."""

from io import BytesIO

import openpyxl

from tests.support.pages import tree

NAMES = (
    "Ann Smith, Zoë Müller, Seán O'Brien, Łukasz Żółć, Ben Ng, Carla de la Cruz, Dev Patel, "
    "Eve Adams, Finn McDonald, Gina Rossi, Hal Jordan-Whitworth, Ida Berg, Jo Kim, Karl Weiß"
)
MAILBOXES = "ann zm77 sob lukasz ben.ng carla dp eve finn gina hjw ida jo karl"
PEOPLE = [
    (name, f"{mailbox}@example.org")
    for name, mailbox in zip(NAMES.split(", "), MAILBOXES.split(), strict=True)
]


def workbook(merged=(), hidden=(), change=None, **sheets):
    """Each keyword is a tab and its rows. `merged` and `change` are for the first tab."""
    book, saved = openpyxl.Workbook(), BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    if change:
        change(book.worksheets[0])
    book.save(saved)
    return saved.getvalue()


def filled(response):
    """What a browser would send of a page's form, untouched."""
    page = tree(response).css_first("main")
    inputs = page.css("input:not([type=radio], [type=checkbox], [type=file]), input[checked]")
    sent = {each.attributes["name"]: each.attributes.get("value") or "" for each in inputs}
    for each in page.css("select"):
        chosen = each.css_first("[selected]") or each.css_first("option")
        sent[each.attributes["name"]] = chosen.attributes["value"] or ""
    return sent
