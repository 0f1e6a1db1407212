"""The list of actions in an export of 18xx.games, reduced to those that stand."""

from collections.abc import Iterator
from typing import Any

Action = dict[str, Any]

_NO_MOVE = ("message", "log")


def actions_that_stand(log: list[Action]) -> Iterator[Action]:
    """Undo and redo are worked out, chat is dropped, and programmed moves follow their cause."""
    standing: list[Action] = []
    undone: list[list[Action]] = []
    for action in log:
        if action["type"] == "undo":
            # With an `action_id`, back to just after that action. Without, one step.
            keep = max(len(standing) - 1, 0)
            if action.get("action_id") is not None:
                keep = sum(each["id"] <= action["action_id"] for each in standing)
            undone.append(standing[keep:])
            del standing[keep:]
        elif action["type"] == "redo":
            standing += undone.pop() if undone else []
        elif action["type"] not in _NO_MOVE:
            undone.clear()
            standing.append(action)
    for action in standing:
        yield from _with_consequences(action, action.get("id"))


def _with_consequences(action: Action, number: object) -> Iterator[Action]:
    if not action["type"].startswith("program_"):
        yield action | {"id": number}
    for automatic in action.get("auto_actions") or ():
        yield from _with_consequences(automatic, number)
