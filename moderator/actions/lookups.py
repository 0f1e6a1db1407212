"""Finding what an address names, for the site and the API alike."""

from django.http import Http404

from games.models import Game
from games.models.titles import title_of
from games.rules.contract import AnyTitle
from games.rules.registry import TITLES
from games.rules.wording import listed


def title_or_404(slug: str) -> AnyTitle:
    """A title whose package is missing keeps its pages, such as its ratings."""
    # PostgreSQL cannot even search for a NUL.
    if slug not in TITLES and ("\0" in slug or not Game.objects.filter(title=slug).exists()):
        raise Http404(f"The titles are {listed(TITLES)}.")
    return title_of(slug)
