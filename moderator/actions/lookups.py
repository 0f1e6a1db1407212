"""Finding what an address names, for the site and the API alike."""

from django.http import Http404

from games.rules.contract import AnyTitle
from games.rules.registry import TITLES
from games.rules.wording import listed


def title_or_404(slug: str) -> AnyTitle:
    if slug not in TITLES:
        raise Http404(f"The titles are {listed(TITLES)}.")
    return TITLES[slug]
