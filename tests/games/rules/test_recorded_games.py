"""Games refereed elsewhere, compared with ours at every step."""

import gzip
import json
from io import StringIO

import pytest
from django.core.management import call_command


def assert_agrees(wanted, got, where):
    if isinstance(wanted, dict):
        for key, value in wanted.items():
            assert_agrees(value, got.get(key), f"{where}.{key}")
    elif isinstance(wanted, list) and not where.endswith("streets"):
        assert sorted(got) == sorted(wanted), where
    else:
        assert got == wanted, where


@pytest.mark.parametrize(
    "slug", ["bus", "bus-cards", pytest.param("18chesapeake", marks=pytest.mark.slow)]
)
def test_every_recorded_game_replays_to_its_trace(shared, slug):
    records = sorted((shared / "games" / slug).glob("*.txt"))
    assert records
    for path in records:
        output = StringIO()
        call_command("replay", path, trace=True, stdout=output)
        trace = gzip.decompress(path.with_suffix(".trace.jsonl.gz").read_bytes()).splitlines()
        lines = zip(trace, output.getvalue().splitlines(), strict=True)
        for index, (wanted, got) in enumerate(map(json.loads, pair) for pair in lines):
            got["legal"] = {
                verb: [o for o in got["legal"] if o.split()[0] == verb and " with " not in o]
                for verb in wanted.get("legal", ())
            }
            assert_agrees(wanted, got, f"{path.name}, order {index}")
