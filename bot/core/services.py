"""What a handler may use."""

from dataclasses import dataclass, field

from bot.challenges.attempts import Attempts
from bot.challenges.dailies import Dailies
from bot.challenges.open_challenges import OpenChallenges
from bot.challenges.secret_hands import SecretHands
from bot.challenges.service import ChallengeService
from bot.core.cooldown import Cooldowns
from bot.core.double_taps import DoubleTaps
from bot.engine.engine import Engine
from bot.storage import Store
from bot.transport.base_client import BaseClient
from bot.transport.handled import Handled
from bot.views.channel_state import ChannelStates
from bot.views.presenter import DiscordPresenter


@dataclass(frozen=True)
class App:
    client: BaseClient
    store: Store
    engine: Engine
    challenges: OpenChallenges
    attempts: Attempts
    dailies: Dailies
    secrets: SecretHands
    challenge_service: ChallengeService
    presenter: DiscordPresenter
    channel_states: ChannelStates
    cooldowns: Cooldowns = field(default_factory=Cooldowns)
    handled: Handled = field(default_factory=Handled)
    double_taps: DoubleTaps = field(default_factory=DoubleTaps)
