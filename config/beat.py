"""Beat's scheduler. It keeps no file."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """Celery's own runs nothing after the machine's clock is put back, until it has caught up."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        now = self.app.now()
        if ahead := [each for each in self.schedule.values() if (each.last_run_at or now) > now]:
            for entry in ahead:
                entry.last_run_at = now
            self.populate_heap()
        return super().tick(*args, **kwargs)
