"""The end of a company's turn."""

from games.rules.eighteen import rounds
from games.rules.eighteen.orders import Order, Word
from games.rules.eighteen.position import Position
from games.rules.eighteen.steps.dividends import passing_to_trains
from games.rules.eighteen.steps.step import Played, Step


class EndingTurn(Step):
    kinds = (Word.DONE,)

    def legal(self, position: Position) -> list[Word]:
        return [Word.DONE]

    def play(self, position: Position, order: Order) -> Played:
        company = position.operating[1]
        with passing_to_trains(position) as report:
            report.append(f"{company.name} ended its turn with {position.money(company.cash)}.")
        return order, report + rounds.next_company(position)
