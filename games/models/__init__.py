from games.models.game import Game, SealedDeal, Seat, Tenure
from games.models.ledger_entry import Kind, LedgerEntry, Source
from games.models.player import Player

__all__ = ["Game", "Kind", "LedgerEntry", "Player", "SealedDeal", "Seat", "Source", "Tenure"]
