"""A table that is gathering its players: joining, declining, inviting and calling it off."""

from dataclasses import dataclass

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from games.models import Player, Source
from games.rules.refusal import Refusal
from moderator import members
from moderator.actions import Result, lobby
from moderator.lobby import proposals
from moderator.lobby.seating import BOT
from moderator.models import Proposal
from moderator.web.access import member, show
from moderator.web.table_forms import GuestForm

MAX_LISTED = 30


@dataclass(frozen=True)
class Table:
    """A proposal as one member sees it. It makes no query of its own."""

    proposal: Proposal
    is_seated: bool
    is_invited: bool
    invited: int
    free: int


def for_dashboard(player: Player) -> dict[str, list[Table]]:
    addresses = members.addresses_of(player)
    gathering = proposals.visible_to(player).filter(closed_at=None)
    theirs = proposals.own_tables(player)
    shown = [*gathering.filter(theirs), *gathering.exclude(theirs)[:MAX_LISTED]]
    found = [_seen_by(player, addresses, proposal) for proposal in shown]
    return {
        "invitations": [each for each in found if each.is_invited],
        "own_tables": [each for each in found if each.is_seated],
        "open_tables": [e for e in found if e.free and not (e.is_seated or e.is_invited)],
    }


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def table(request: HttpRequest, table_id: int) -> HttpResponse:
    player = member(request)
    proposal = proposals.visible_to(player).filter(pk=table_id).first()
    if proposal is None:
        raise PermissionDenied("You have no seat at that table, and no invitation that is open.")
    action = request.POST.get("action")
    form = GuestForm(player, request.POST if action == "invite" else None)
    if action and (action != "invite" or form.is_valid()):
        show(request, _act(action, player, proposal, form))
        proposal.refresh_from_db()
        return redirect("home") if action in ("leave", "decline") else redirect_to(proposal)
    if proposal.game_id:
        return redirect_to(proposal)
    context = {
        "table": _seen_by(player, members.addresses_of(player), proposal),
        "options": proposals.options_of(proposal),
        "guests": [proposals.known_as(each.address) for each in proposal.invitations.all()],
        "form": form,
    }
    return render(request, "web/table.html", context)


def redirect_to(proposal: Proposal) -> HttpResponse:
    if proposal.game_id:
        return redirect("game", proposal.game_id)
    return redirect("table", proposal.pk)


def _act(action: str, player: Player, proposal: Proposal, form: GuestForm) -> Result:
    match action:
        case "join":
            return lobby.join(player, proposal.pk, Source.WEB)
        case "decline":
            return lobby.decline(player, proposal)
        case "leave":
            return lobby.leave(player, proposal.pk)
        case "invite":
            guest = form.seating()[0]
            guests, bots = ([], 1) if guest == BOT else ([guest], 0)
            return lobby.invite(player, proposal.pk, guests, bots, Source.WEB)
    return Result(refusal=Refusal(proposals.RULE, "That cannot be done. Use one of the buttons."))


def _seen_by(player: Player, addresses: list[str], proposal: Proposal) -> Table:
    seated, invitations = proposal.players.all(), proposal.invitations.all()
    return Table(
        proposal,
        is_seated=player in seated,
        is_invited=any(each.address in addresses for each in invitations),
        invited=len(invitations),
        free=proposal.seats - proposal.bots - len(seated) - len(invitations),
    )
