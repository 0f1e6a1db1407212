from types import SimpleNamespace

import pytest
from celery import Celery
from kombu.exceptions import OperationalError

from config.celery_internals import RETRY, Consumer
from tests.support.post import free_port


def test_a_worker_looks_for_redis_as_often_late_in_an_outage_as_early(monkeypatch):
    naps, tries = [], 30
    monkeypatch.setattr("kombu.utils.functional.sleep", naps.append)
    app = Celery(broker=f"redis://127.0.0.1:{free_port()}/0", set_as_current=False, fixups=[])
    app.conf.broker_connection_max_retries = tries
    worker = SimpleNamespace(use_eventloop=False)
    consumer = Consumer(on_task_request=None, app=app, controller=worker, timer=object())

    with pytest.raises(OperationalError):
        consumer.ensure_connected(app.connection_for_read())

    assert sum(naps) == tries * RETRY
