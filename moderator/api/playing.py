"""Giving orders."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.models import Game, Source, Tenure
from games.rules.grammar import MAX_LINE, order_lines
from games.rules.match import MAX_ORDERS
from games.rules.refusal import Refusal
from moderator import referee
from moderator.api import shapes
from moderator.api.errors import ApiError
from moderator.api.games import stories, turn
from moderator.api.limits import checked, number


class OrdersSerializer(shapes.Shape):
    orders = serializers.CharField(
        max_length=MAX_ORDERS * MAX_LINE,
        help_text="As in a mail, parted by line ends or semicolons.",
    )


class SubmissionSerializer(OrdersSerializer):
    position_number = number(help_text="Of the position that these orders are meant for.")
    idempotency_key = serializers.CharField(
        max_length=200, help_text="New for each submission, and the same when one is sent again."
    )


class LegalOrders(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="The orders that you can give", responses=shapes.LegalOrdersSerializer)
    def get(self, request: Request, id: int) -> Response:
        game = get_object_or_404(Game, pk=id)
        holder = _holder(request, game)
        orders = game.match().legal() if holder.seat.number == game.to_move else []
        return Response(shapes.LegalOrdersSerializer(turn(game, holder) | {"orders": orders}).data)


class Preview(APIView):
    @extend_schema(
        summary="Try orders without playing them",
        request=OrdersSerializer,
        responses=shapes.PreviewSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        game = get_object_or_404(Game, pk=id)
        seat = _holder(request, game).seat.number
        lines = order_lines(checked(OrdersSerializer, request.data)["orders"])
        shown = {
            "position_number": game.public_position_number,
            "report": game.match().preview(seat, lines),
        }
        return Response(shapes.PreviewSerializer(shown).data)


class Submit(APIView):
    @extend_schema(
        summary="Play orders, all of them or none",
        request=SubmissionSerializer,
        responses=shapes.PlayedSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        holder = _holder(request, get_object_or_404(Game, pk=id))
        sent = checked(SubmissionSerializer, request.data)
        lines, meant = order_lines(sent["orders"]), sent["position_number"]
        key = f"api {sent['idempotency_key']}"  # Apart from the keys of the other doors.
        with transaction.atomic():
            game = referee.lock(id)
            seen = game.position_number_of(meant)
            try:
                entries = referee.submit(holder, lines, seen=seen, source=Source.API, key=key)
            except Refusal:
                if seen != game.position_number:
                    raise _stale(game, meant) from None
                raise
            is_repeat = entries[0].number <= game.head_number
            if is_repeat and entries[0].number <= seen:  # They had seen it played, so this is new.
                problem = f"That key was used for entry {entries[0].number}."
                fix = "Nothing was played. Send these orders with a new key."
                raise ApiError(409, "key_reused", "Idempotency keys", problem, fix)
            game.refresh_from_db()
        shown = turn(game, holder) | {"is_repeat": is_repeat, "entries": entries}
        return Response(shapes.PlayedSerializer(shown, context=stories(game, entries)).data)


def _holder(request: Request, game: Game) -> Tenure:
    holder = game.seat_of(request.user.pk, game.holders())
    if holder is None:
        raise exceptions.PermissionDenied(f"You have no seat in game {game.pk}.")
    return holder


def _stale(game: Game, meant: int) -> ApiError:
    now = game.public_position_number
    problem = f"These orders are for position {meant}, and the game is at {now}."
    fix = "Nothing was played. Get the position again, and send orders that suit it."
    return ApiError(409, "stale", "The game has moved on", problem, fix)
