"""What a handler may use."""

from dataclasses import dataclass, field

from bot.chat.double_taps import DoubleTaps
from bot.chat.handled import Handled
from bot.chat.presenter import DiscordPresenter
from bot.chat.screen import Screens
from bot.chat.throttle import Throttle
from bot.chat.wire.base_client import BaseClient
from bot.hosting.attempts import Attempts
from bot.hosting.dailies import Dailies
from bot.hosting.host import Host
from bot.hosting.open_challenges import OpenChallenges
from bot.hosting.organiser import Organiser
from bot.hosting.secret_hands import SecretHands
from bot.storage import Store


@dataclass(frozen=True)
class App:
    client: BaseClient
    store: Store
    host: Host
    challenges: OpenChallenges
    attempts: Attempts
    dailies: Dailies
    secrets: SecretHands
    organiser: Organiser
    presenter: DiscordPresenter
    screens: Screens
    throttle: Throttle = field(default_factory=Throttle)
    handled: Handled = field(default_factory=Handled)
    double_taps: DoubleTaps = field(default_factory=DoubleTaps)
