"""Keeps the Python names of earlier releases working. Only the first migration uses any.

`MOVED` is the one table. An old module forwards to its new place, attribute by attribute, so that
patching it works too. A function that Turnpost no longer needs is a wrapper in `wrappers.py`.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_WRAPPERS, _CHESAPEAKE = "moderator.released.wrappers", "moderator.released.chesapeake"

# "module" or "module:name", old and new.
MOVED = {
    "config.consumer": "config.celery_internals",
    "config.embedded": "config.celery_internals",
    "config.interview": "config.setup_questions",
    "config.keeping.belongings": "config.keeping.credentials",
    "config.keeping.replays:check": "config.keeping.replays:rebuild",
    "config.keeping.tables": "config.keeping.rows",
    "games.management.commands.verify_ledger": "moderator.management.commands.verify_ledger",
    "games.rules.chesapeake:Order": "games.rules.eighteen.orders:Order",
    "games.rules.chesapeake:Position": f"{_CHESAPEAKE}:Position",
    "games.rules.chesapeake.components": _CHESAPEAKE,
    "games.rules.chesapeake.grammar": _CHESAPEAKE,
    "games.rules.chesapeake.position:Position": f"{_CHESAPEAKE}:Position",
    "games.rules.chesapeake.position:Step": "games.rules.eighteen.position:Stage",
    "games.rules.chesapeake.site_log": "games.rules.eighteen.site.log",
    **{
        f"games.rules.chesapeake.{module}": f"games.rules.eighteen.{folder}{module}"
        for folder, modules in {
            "": "adjustments bot moves orders position privates rounds shares trace trains",
            "steps.": "auction buying_trains emergency running stations stock_round track",
            "show.": "clicking holdings_picture pictures prompts views",
        }.items()
        for module in modules.split()
    },
    "moderator.addresses": "moderator.transport.addresses",
    "moderator.admin.leagues.overview:Deed": "moderator.admin.leagues.deeds:Deed",
    "moderator.admin.leagues.overview:act": "moderator.admin.leagues.deeds:act",
    "moderator.admin.leagues.rosters:MemberForm": "moderator.admin.leagues.places:MemberForm",
    "moderator.admin.leagues.rosters:change_member": "moderator.admin.leagues.places:change_member",
    "moderator.admin.sorting_office": "moderator.admin.stuck_mail",
    "moderator.api.league_shapes": "moderator.api.league_serializers",
    "moderator.api.league_shapes:Shape": "moderator.api.serializers:PlainSerializer",
    "moderator.api.limits:TableThrottle": "moderator.api.limits:MailingThrottle",
    "moderator.api.shapes": "moderator.api.serializers",
    "moderator.api.shapes:Shape": "moderator.api.serializers:PlainSerializer",
    "moderator.autoplay": "moderator.play.autoplay",
    "moderator.autoplay.standing": "moderator.play.standing_orders",
    "moderator.clock_terms": "moderator.reader.clock_terms",
    "moderator.corrections.approval:agree": f"{_WRAPPERS}:agree_to_correction",
    "moderator.corrections.approval:object_to": f"{_WRAPPERS}:object_to_correction",
    "moderator.corrections.approval:waiting_for": f"{_WRAPPERS}:correction_waiting_for",
    "moderator.corrections.table": "moderator.corrections.seats_and_clocks",
    "moderator.demo": "moderator.management.demo",
    "moderator.dns_records": "moderator.transport.dns_records",
    "moderator.doorbell": "moderator.jobs.queueing",
    "moderator.doorbell:never_put_tasks_back": "config.celery_internals:never_put_tasks_back",
    "moderator.doorbell:ring": "moderator.jobs.queueing:enqueue",
    "moderator.health": "moderator.jobs.health",
    "moderator.inbox.receipts": _WRAPPERS,
    "moderator.inbox.returned": "moderator.inbox.bounced",
    "moderator.leagues.roster.headings:find": f"{_WRAPPERS}:find_headings",
    "moderator.leagues.roster.headings:seeding": f"{_WRAPPERS}:seeding",
    "moderator.leagues.roster.sheets:cells": f"{_WRAPPERS}:roster_cells",
    "moderator.leases": "moderator.jobs.leases",
    "moderator.leases:DEADLY": "moderator.jobs.leases:POISON_REASON",
    "moderator.leases:is_deadly": "moderator.jobs.leases:is_poison",
    "moderator.lookups": "moderator.actions.lookups",
    "moderator.mailbox_account": "moderator.transport.mailbox_account",
    "moderator.models.words": "moderator.models.chat",
    "moderator.motions": _WRAPPERS,
    "moderator.oauth": "moderator.transport.oauth",
    "moderator.outbox.message": "django.core.mail",
    "moderator.outbox.message:Message": "django.core.mail:EmailMultiAlternatives",
    "moderator.outbox.notices:tell_table": "moderator.outbox.notices:tell_players",
    "moderator.outbox.remedies": "moderator.outbox.page_links",
    "moderator.outbox.setbacks": "moderator.outbox.retry_policy",
    "moderator.proposals": "moderator.lobby.proposals",
    "moderator.proposals:MAX_INVITATIONS": "moderator.lobby.invitations:MAX_INVITATIONS",
    "moderator.proposals:options_of": "moderator.lobby.invitations:options_of",
    "moderator.questions": "moderator.members.questions",
    "moderator.referee": "moderator.play.referee",
    "moderator.referee:end_game": f"{_WRAPPERS}:end_game_now",
    "moderator.referee:submit": f"{_WRAPPERS}:submit",
    "moderator.referee:take_back": f"{_WRAPPERS}:take_back",
    "moderator.seating": "moderator.lobby.seating",
    "moderator.table_requests": _WRAPPERS,
    "moderator.time_zones": "moderator.reader.time_zones",
    "moderator.timekeeper": "moderator.play.timekeeper",
    "moderator.visibility": "moderator.members.visibility",
    "moderator.web.game.holding": "moderator.web.game.guards",
    "moderator.web.game.playing:orders": "moderator.web.game.playing:submit",
    "moderator.words": "moderator.actions.chat",
    "moderator.words:note": f"{_WRAPPERS}:note",
    "moderator.words:say": f"{_WRAPPERS}:say",
}
_MODULES = {name.partition(":")[0] for name in MOVED}
_unpatched: dict[tuple[ModuleType, str], Any] = {}


def _locate(module: str, name: str) -> tuple[Any, str]:
    new = MOVED.get(f"{module}:{name}") or (module in MOVED and f"{MOVED[module]}:{name}")
    if not new:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    home, _, name = new.partition(":")
    return resolve_name(f"{home}:"), name


def _read(module: str, name: str) -> Any:
    return getattr(*_locate(module, name))


class _Forwarder(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            renamed = [old.partition(":")[2] for old in MOVED if f"{self.__name__}:" in old]
            names = [*dir(resolve_name(f"{MOVED[self.__name__]}:")), *renamed]
            return [each for each in names if not each.startswith("_")]
        return _read(self.__name__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, _Forwarder):  # Set by the import system.
            super().__setattr__(name, value)
        else:
            _unpatched.setdefault((self, name), getattr(self, name, None))
            setattr(*_locate(self.__name__, name), value)

    def __delattr__(self, name: str) -> None:
        """This is how test tools undo a patch of a name that is not in the module's own dict."""
        setattr(*_locate(self.__name__, name), _unpatched.pop((self, name)))


class _Importer(SourceFileLoader):
    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, *_: Any) -> ModuleSpec | None:
        if name in MOVED:
            return ModuleSpec(name, cls(name, ""), is_package=True)
        if spec := PathFinder.find_spec(name, path) if name in _MODULES else None:
            spec.loader = cls(name, spec.origin or "")
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return _Forwarder(spec.name) if spec.name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ not in MOVED:  # It has stayed, but one of its names has moved.
            super().exec_module(module)
            vars(module)["__getattr__"] = partial(_read, module.__name__)


def install() -> None:
    sys.meta_path.insert(0, _Importer)
    for name in (_MODULES - MOVED.keys()) & sys.modules.keys():
        vars(sys.modules[name])["__getattr__"] = partial(_read, name)
