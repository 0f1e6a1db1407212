"""The rules and the stored games. This package knows nothing of mail, HTTP or Celery."""
