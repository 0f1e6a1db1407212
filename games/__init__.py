"""What is played and what was played. Knows nothing of mail, HTTP or Celery."""
