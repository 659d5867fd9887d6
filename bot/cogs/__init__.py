"""A cog, or a folder of them, for each feature: its commands, its buttons and its own text."""

from bot.cogs.boards import Boards
from bot.cogs.challenges.challenge import Challenges
from bot.cogs.challenges.closing import CloseChallenge
from bot.cogs.challenges.duel import Duels
from bot.cogs.challenges.manage import ManageChallenge
from bot.cogs.daily.puzzle import DailyPuzzle
from bot.cogs.help import Help
from bot.cogs.moves.buttons import PostMoves
from bot.cogs.moves.keypad import KeypadMoves
from bot.cogs.moves.typed import TypedMoves
from bot.cogs.play import Play
from bot.cogs.records import Records
from bot.cogs.settings import ServerSettings
from bot.cogs.solve import Solve
from bot.cogs.stats import Stats

COGS = (
    Boards,
    Challenges,
    CloseChallenge,
    Duels,
    ManageChallenge,
    DailyPuzzle,
    Help,
    PostMoves,
    KeypadMoves,
    TypedMoves,
    Play,
    Records,
    ServerSettings,
    Solve,
    Stats,
)
