import pytest

from games import ledger
from games.models import Source
from games.rules.refusal import Refusal
from moderator.inbox import guest_list
from moderator.lobby import proposals
from tests.support.pages import member

pytestmark = pytest.mark.django_db


def begin(text):
    return proposals.propose(member("Ann"), guest_list.plan(text), Source.MAIL)[0].game


@pytest.mark.parametrize(
    "text",
    [
        "bus with 2 bots, option stones",
        "bus with option Stones with two bots",
        "bus with 2 bots and the option stones called Fridays, clock 2 days",
    ],
)
def test_a_titles_option_can_be_asked_for_by_mail(text):
    assert ledger.record(begin(text)).settings == {"stones": "5"}


def test_an_unknown_option_is_answered_with_those_there_are():
    with pytest.raises(Refusal, match="Its options are stones"):
        begin("bus with 2 bots, option trams")
