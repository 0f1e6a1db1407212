from turnpost_nim import Nim

from games.rules.contract_tests import ContractTests


class TestNim(ContractTests):
    titles = [Nim()]
