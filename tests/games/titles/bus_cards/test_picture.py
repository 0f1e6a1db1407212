import pytest

from tests.support.records import CARDS, Table


@pytest.mark.parametrize(("cards", "said"), [(4, "4 of 5 delivered"), (7, " 7 delivered")])
def test_deliveries_are_counted_towards_five_only_until_then(cards, said):
    table = Table(CARDS)
    table.position.players[0].delivered = table.position.deck[:cards]

    assert said in table.match.view().pictures[0].svg
