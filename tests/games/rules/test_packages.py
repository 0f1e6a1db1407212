"""Finding titles in other packages, from real metadata on the path."""

import subprocess
import sys

import pytest

from games.rules import contract, packages, registry
from games.rules.registry import TITLES, at_version, version_note
from tests.support.packages import NIM
from tests.support.records import ROOT
from tests.support.waiting import PATIENCE

OLD_NIM = """
class Fixed(Nim):
    rules_version = 2
class Old(Fixed):
    rules_version, difference = 1, "The heap was smaller."
"""


def test_a_title_joins_the_plain_dict_after_our_own(shelf):
    shelf.install("sticks", NIM, "Nim")

    assert type(registry.TITLES) is dict
    assert [*TITLES][-1] == "nim"
    assert (registry.PACKAGES["nim"].name, registry.FAULTS) == ("sticks", [])


def test_entries_with_one_slug_are_versions_of_its_rules(shelf):
    shelf.install("sticks", NIM + OLD_NIM, "Fixed", "Old")

    assert [type(at_version(TITLES["nim"], n)).__name__ for n in (1, 2)] == ["Old", "Fixed"]
    assert version_note(TITLES["nim"], 1).endswith("The heap was smaller.")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import no_such_library", "ModuleNotFoundError: No module named 'no_such_library'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit('Licence expired')", "SystemExit: Licence expired"),
        ("", "has no attribute 'Odd'"),
        (NIM + "Odd = Nim()", "is not a subclass of Title"),
        ("from games.rules.contract import Title as Odd", "abstract"),
        (NIM + "class Odd(Nim): slug = 'Nim 2'", 'the slug "Nim 2"'),
        (NIM + "class Odd(Nim): seat_counts = range(2, 2)", "needs a seat count"),
        (NIM + "class Odd(Nim): pitch = property()", "has no pitch"),
    ],
    ids=range(9),
)
def test_a_package_that_fails_is_named_and_spoils_no_other(shelf, code, said):
    shelf.install("broken", code, "Odd")
    shelf.install("sticks", NIM, "Nim")

    (fault,) = registry.FAULTS
    assert fault.startswith("The package broken does not load (")
    assert said in fault
    assert list(registry.PACKAGES) == ["nim"]


def test_a_title_is_not_loaded_without_its_earlier_rules(shelf):
    shelf.install("sticks", NIM + OLD_NIM, "Fixed", "Gone")

    assert "nim" not in TITLES
    assert "sticks does not load" in registry.FAULTS[0]


def test_a_package_cannot_take_the_slug_of_our_own_title(shelf):
    ours = TITLES["bus"]

    shelf.install("coaches", NIM + "class Coach(Nim): slug = 'bus'", "Coach")

    assert TITLES["bus"] is ours
    assert registry.FAULTS == ['Turnpost has its own title "bus", so that of coaches is not used.']


def test_neither_of_two_packages_gets_a_slug_that_both_want(shelf):
    shelf.put("sticks", NIM, "Nim")
    shelf.put("matches", NIM, "Nim")

    assert packages.find(taken=()) == (
        {},
        ['The packages matches and sticks each have a title "nim". Keep only one.'],
    )


@pytest.mark.parametrize("first", ["games.rules.match", "games.rules.registry", "its own"])
def test_a_package_may_import_what_imports_the_registry(shelf, first):
    module = shelf.put("sticks", "from games.rules.match import Match\n" + NIM, "Nim")
    program = f"""
import sys; sys.path.append({str(shelf.folder)!r})
import {module if first == "its own" else first}
import django; django.setup()
from games.rules.registry import FAULTS, TITLES
assert "nim" in TITLES and not FAULTS, FAULTS
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True, timeout=PATIENCE)


def test_the_contract_tests_import_without_pytest_or_hypothesis():
    program = """
import sys; sys.modules.update(pytest=None, hypothesis=None)
from games.rules.contract_tests import ContractTests
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True, timeout=PATIENCE)


def test_the_contract_has_all_that_it_had_in_the_first_release():
    """Nim, written for that release, shows that no more is required than was then."""
    names = """
        Position Order DONE ACCEPT WITHDRAW Setup Move Standing Option standings Title AnyTitle
    """
    members = """
        setting_names options score_name secret_settings standing_order_examples never_suggested
        adjustments deal drawn reshuffle set_up to_move turn legal apply forced bot result view
        prompt state clicks check_run_on as_run_on offered_by advice stage is_interlude facts
        read_standing_order suggest_standing_order safe_move hints read_export rules_page
        rules_text dump load
    """

    assert [name for name in names.split() if not hasattr(contract, name)] == []
    assert [name for name in members.split() if not hasattr(contract.Title, name)] == []
