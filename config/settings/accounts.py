"""Members, and signing in."""

AUTH_USER_MODEL = "games.Player"
LOGIN_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60  # The life of a sign-in link.
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
