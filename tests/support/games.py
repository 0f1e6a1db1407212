from games.rules.contract_tests.samples import random_game

__all__ = ["random_game"]
