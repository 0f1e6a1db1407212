from celery import shared_task


@shared_task
def run_leagues() -> None:
    """Beat's round of the leagues."""
