"""The moderators' weekly mail, which sums up the front page."""

from datetime import time, timedelta

from django.db import transaction
from django.utils import timezone

from games.rules.view import Section
from games.rules.wording import count
from moderator.admin.panel import site
from moderator.models import ClubClock
from moderator.outbox import memos, page_links

MONDAY_AT = time(8)  # In the club's time zone.
MOST = 10  # Lines under a heading.


@transaction.atomic
def sum_up() -> None:
    """Sends the mail once a week, unless nothing is waiting."""
    now = timezone.localtime(timezone=timezone.get_default_timezone())
    due = now.combine(now.date() - timedelta(days=now.weekday()), MONDAY_AT, now.tzinfo)
    if due > now:
        due -= timedelta(weeks=1)
    ClubClock.objects.get_or_create(pk=1)
    if not ClubClock.objects.exclude(summed_up_at__gte=due).update(summed_up_at=now):
        return
    to_do = site.to_do()
    sections = []
    for caption, found in to_do.items():
        lines = [" ".join([each.text, *page_links.at(each.remedy, each.link)]) for each in found]
        if len(lines) > MOST:
            lines[MOST:] = [f"The panel has {len(lines) - MOST} more."]
        sections.append(Section(caption, lines))
    if total := sum(map(len, to_do.values())):
        headline = f"This week: {count(total, 'thing')} for a moderator"
        everything = page_links.in_the_panel("To see all of it", "index")
        memos.tell_moderators(memos.Memo(headline, [everything], sections))
