"""Turning an outbox row into a mail: text, HTML, pictures and headers."""

from email.mime.image import MIMEImage
from email.utils import format_datetime, formataddr

import css_inline
from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from moderator import addresses
from moderator.models import OutgoingMail
from moderator.outbox import pictures, plain_text
from moderator.outbox.content import Content


def compose(mail: OutgoingMail) -> EmailMultiAlternatives:
    content = Content(mail)
    context = {"mail": content}
    player = mail.holder.player
    assert player, "mail is written only to members"
    message = EmailMultiAlternatives(
        subject=content.subject,
        body=plain_text.laid_out(render_to_string("mail/game.txt", context), mail.game.rules),
        from_email=formataddr(("Turnpost", settings.TURNPOST_ADDRESS)),
        to=[formataddr((mail.holder.name, player.email))],
        reply_to=[formataddr(("Turnpost", addresses.reply_address(mail.token)))],
        headers=_headers(mail, content),
    )
    html = render_to_string("mail/game.html", context)
    inlined = css_inline.inline(html, keep_at_rules=True, load_remote_stylesheets=False)
    message.attach_alternative(inlined, "text/html")
    message.mixed_subtype = 'related; type="multipart/alternative"'
    for content_id, picture in content.pictures + content.prompt_pictures:
        image = MIMEImage(pictures.png(picture.svg), "png")
        image["Content-ID"] = f"<{content_id}>"
        image.add_header("Content-Disposition", "inline", filename=f"{picture.name}.png")
        message.attach(image)
    return message


def _headers(mail: OutgoingMail, content: Content) -> dict[str, str]:
    thread = addresses.thread_id(mail.game.uid)
    answered = content.answer.message_id if content.answer else ""
    is_reply = content.answer and (answered or content.answer.orders or content.refusal)
    return {
        "Message-ID": addresses.message_id(mail.token),
        "Date": format_datetime(mail.created_at),
        "In-Reply-To": answered or thread,
        "References": f"{thread} {answered}".strip(),
        "Auto-Submitted": "auto-replied" if is_reply else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",  # Exchange's word for the same.
        "X-Turnpost-Game": str(mail.game_id),
        "X-Turnpost-Orders": str(mail.order_count),
        "X-Turnpost-Kind": mail.kind,
    }
