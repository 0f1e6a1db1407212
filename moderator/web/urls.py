from django.urls import path

from moderator.web import games, health, home, mailbox, seat, sign_in, unsubscribe

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/<int:player_id>/<str:token>/", sign_in.sign_in, name="sign-in"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path("practice/", home.practice, name="practice"),
    path("games/<int:game_id>/", games.game, name="game"),
    path("games/<int:game_id>/standing-orders/", seat.standing_orders, name="standing-orders"),
    path("games/<int:game_id>/clock/", seat.clock, name="clock"),
    path("clock/", seat.club_clock, name="club-clock"),
    path("unsubscribe/<str:key>/", unsubscribe.unsubscribe, name="unsubscribe"),
    path("mailbox/", mailbox.index, name="mailbox"),
    path("mailbox/next/", mailbox.await_next, name="mailbox-next"),
    path("mailbox/<int:mail_id>/", mailbox.mail, name="mailbox-mail"),
]
