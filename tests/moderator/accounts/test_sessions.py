from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from moderator import tasks
from tests.support.pages import signed_in


def test_a_session_is_forgotten_once_it_has_expired(db, settings, time_machine):
    signed_in("Ann")
    time_machine.move_to(timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE + 60))
    ben = signed_in("Ben")

    tasks.clear_sessions()

    assert [each.pk for each in Session.objects.all()] == [ben.session.session_key]
