"""Settings, from the environment or as `setup` saved them. docs/running.md lists the variables."""

from config.settings.accounts import *
from config.settings.api import *
from config.settings.club import *
from config.settings.core import *
from config.settings.mail import *
from config.settings.web import *
from config.settings.workers import *
