from celery import shared_task

from moderator.leagues import engine


@shared_task
def run_leagues() -> None:
    engine.run()
