from itertools import count

import pytest
from django.db import connection

from moderator.models import OutgoingMail
from moderator.outbox import memos, sending


@pytest.mark.parametrize("queries", [1, 2, 3])
def test_only_one_bulletin_is_leased_whenever_a_second_worker_cuts_in(db, no_workers, queries):
    memos.send_bulletin({f"{name}@example.org": memos.Memo("Week 1") for name in "abc"})
    made = count(1)

    def cut_in(execute, *query):
        result = execute(*query)
        if next(made) == queries:
            next(sending._bulletins_in_turn(), None)
        return result

    with connection.execute_wrapper(cut_in):
        next(sending._bulletins_in_turn(), None)

    assert next(made) > queries + 1, "the second worker never ran"
    assert OutgoingMail.objects.filter(unfinished__gt=0).count() == 1
