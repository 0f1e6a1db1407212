from django.urls import include, path, re_path

from moderator.api import club, docs, errors, games, playing, seat, tables

_of_a_seat = [
    path("undo/", seat.Undo.as_view(), name="api-undo"),
    path("end/", seat.End.as_view(), name="api-end"),
    path("resign/", seat.Resign.as_view(), name="api-resign"),
    path("nudge/", seat.Nudge.as_view(), name="api-nudge"),
    path("rematch/", seat.Rematch.as_view(), name="api-rematch"),
    path("request/", seat.OpenRequest.as_view(), name="api-request"),
    path("agree/", seat.Agree.as_view(), name="api-agree"),
    path("object/", seat.Object.as_view(), name="api-object"),
    path("talk/", seat.Talk.as_view(), name="api-talk"),
    path("notices/", seat.Notices.as_view(), name="api-notices"),
    path("notes/", seat.Notes.as_view(), name="api-notes"),
    path("notes/<int:note_id>/", seat.Note.as_view(), name="api-note"),
    path("standing-orders/", seat.StandingOrders.as_view(), name="api-standing-orders"),
    path("standing-orders/<int:number>/", seat.StandingOrder.as_view(), name="api-standing-order"),
    path("questions/", seat.Questions.as_view(), name="api-questions"),
]

urlpatterns = [
    path("me/", club.Me.as_view(), name="api-me"),
    path("me/leave/", seat.Leave.as_view(), name="api-my-leave"),
    path("titles/", club.TitleList.as_view(), name="api-titles"),
    path("titles/<str:slug>/", club.TitleDetail.as_view(), name="api-title"),
    path("tables/", tables.TableList.as_view(), name="api-tables"),
    path("tables/<int:id>/", tables.TableDetail.as_view(), name="api-table"),
    path("tables/<int:id>/join/", tables.Join.as_view(), name="api-join"),
    path("tables/<int:id>/leave/", tables.Leave.as_view(), name="api-leave"),
    path("tables/<int:id>/decline/", tables.Decline.as_view(), name="api-decline"),
    path("tables/<int:id>/invite/", tables.Invite.as_view(), name="api-invite"),
    path("games/", games.GameList.as_view(), name="api-games"),
    path("games/<int:id>/", games.GameDetail.as_view(), name="api-game"),
    path("games/<int:id>/position/", games.Position.as_view(), name="api-position"),
    path("games/<int:id>/legal-orders/", playing.LegalOrders.as_view(), name="api-legal-orders"),
    path("games/<int:id>/preview/", playing.Preview.as_view(), name="api-preview"),
    path("games/<int:id>/orders/", playing.Submit.as_view(), name="api-orders"),
    path("games/<int:id>/ledger/", games.Ledger.as_view(), name="api-ledger"),
    path("games/<int:id>/record/", games.Record.as_view(), name="api-record"),
    path("games/<int:id>/", include(_of_a_seat)),
    path("players/", club.PlayerList.as_view(), name="api-players"),
    path("players/<int:id>/", club.PlayerDetail.as_view(), name="api-player"),
    path("", include("moderator.api.leagues")),
    path("docs/", docs.browse, name="api-docs"),
    path("schema/", docs.schema, name="api-schema"),
    re_path("", errors.unknown_path, name="api-unknown"),
]
