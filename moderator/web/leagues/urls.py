from django.urls import path

from moderator.web.leagues import joining, players, seasons

_SEASON = "<int:league_id>/seasons/<int:number>/"

urlpatterns = [
    path("", seasons.index, name="leagues"),
    path("<int:league_id>/", seasons.league, name="league"),
    path("<int:league_id>/rules/", seasons.rules, name="league-rules"),
    path("<int:league_id>/hall-of-fame/", seasons.hall_of_fame, name="hall-of-fame"),
    path("<int:league_id>/membership/", joining.change, name="membership"),
    path("<int:league_id>/leave/", joining.confirm_leaving, name="leave-league"),
    path(_SEASON, seasons.standings, name="season"),
    path(f"{_SEASON}cross-table/", seasons.cross_table, name="cross-table"),
    path(f"{_SEASON}schedule/", seasons.schedule, name="season-schedule"),
    path(f"{_SEASON}rules/", seasons.rules, name="season-rules"),
    path(f"{_SEASON}standings.csv", seasons.as_csv, {"what": "standings"}, name="standings-csv"),
    path(f"{_SEASON}results.csv", seasons.as_csv, {"what": "results"}, name="results-csv"),
    path("ratings/<slug:slug>/", players.ranking, name="ratings"),
    path("ratings/<slug:slug>.csv", players.ranking_as_csv, name="ratings-csv"),
    path("players/<int:player_id>/", players.player, name="player"),
]
