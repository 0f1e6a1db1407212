"""While the data folder has a folder called "gate", each drawing leaves a file there and waits."""

import time
import uuid
from datetime import timedelta

from django.conf import settings

from moderator.jobs import leases
from moderator.outbox import pictures

GATE = settings.TURNPOST_DATA_DIR / "gate"


def pngs(svgs, draw=pictures.pngs):
    if GATE.exists():
        (GATE / uuid.uuid4().hex).touch()
    while GATE.exists():
        time.sleep(0.1)
    return draw(svgs)


pictures.pngs, leases.LEASE = pngs, timedelta(hours=1)
