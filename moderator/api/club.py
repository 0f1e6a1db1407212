"""The club's titles and its players."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.models import Player
from games.rules.registry import TITLES
from moderator import members
from moderator.actions.lookups import title_or_404
from moderator.api.access import caller
from moderator.api.serializers import PlainSerializer


class OptionSerializer(PlainSerializer):
    setting = serializers.CharField(help_text="Name this among a new table's `options`.")
    description = serializers.CharField(source="label")


class TitleSerializer(PlainSerializer):
    slug = serializers.CharField()
    name = serializers.CharField()
    pitch = serializers.CharField()
    credit = serializers.CharField()
    seat_counts = serializers.ListField(child=serializers.IntegerField())
    options = OptionSerializer(many=True)


class TitleDetailSerializer(TitleSerializer):
    rules = serializers.CharField(source="rules_text", help_text="With how orders are written.")


class PlayerSerializer(PlainSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class MeSerializer(PlayerSerializer):
    email = serializers.CharField(help_text="Where your mail goes.")
    addresses = serializers.SerializerMethodField()
    time_zone = serializers.CharField(source="zone")
    mail = serializers.ChoiceField(Player.Mail.choices)
    is_moderator = serializers.BooleanField()

    def get_addresses(self, player: Player) -> list[str]:
        return members.addresses_of(player)


@extend_schema(summary="List the titles that can be played")
class TitleList(generics.ListAPIView[Any]):
    permission_classes = [AllowAny]
    serializer_class = TitleSerializer

    def get_queryset(self) -> Any:
        return list(TITLES.values())


class TitleDetail(APIView):
    permission_classes = [AllowAny]

    @extend_schema(summary="A title and its rules", responses=TitleDetailSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(TitleDetailSerializer(title_or_404(slug)).data)


@extend_schema(summary="List the club's players")
class PlayerList(generics.ListAPIView[Player]):
    queryset = Player.objects.order_by("pk")
    serializer_class = PlayerSerializer


@extend_schema(summary="A player")
class PlayerDetail(generics.RetrieveAPIView[Player]):
    queryset = Player.objects.all()
    serializer_class = PlayerSerializer
    lookup_url_kwarg = "id"


class Me(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="The member whose token this is", responses=MeSerializer)
    def get(self, request: Request) -> Response:
        return Response(MeSerializer(caller(request)).data)
