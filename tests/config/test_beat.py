from datetime import timedelta

from django.utils import timezone

from config.celery import app
from config.celery_internals import Scheduler


class Noting(Scheduler):
    def apply_entry(self, entry, producer=None):
        self.ran.append(entry.name)


def test_beat_goes_on_after_the_machines_clock_is_put_back(time_machine):
    def run_what_is_due(**span):
        time_machine.shift(timedelta(**span))
        scheduler.ran = []
        for _ in range(2 * len(scheduler.schedule)):
            scheduler.tick()
        return scheduler.ran

    time_machine.move_to(timezone.now(), tick=False)
    scheduler = Noting(app)
    assert "sweep" in run_what_is_due(days=400)

    assert run_what_is_due(days=-400) == []
    assert "sweep" in run_what_is_due(minutes=5)
