"""What a handler may use."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from bot.chat.handled import Handled
from bot.chat.inbox import Inbox
from bot.chat.presenter import DiscordPresenter
from bot.chat.throttle import Throttle
from bot.chat.wire.base_client import BaseClient
from bot.hosting.challenges import Organiser
from bot.hosting.host import Host
from bot.hosting.table import Table
from bot.storage import Store


@dataclass(frozen=True)
class App:
    client: BaseClient
    store: Store
    host: Host
    organiser: Organiser
    presenter: DiscordPresenter
    inbox: Inbox
    throttle: Throttle = field(default_factory=Throttle)
    handled: Handled = field(default_factory=Handled)
    # What was typed in the answer modal and was not right, by table, and then by player and hand.
    failed_answers: WeakKeyDictionary[Table, dict[tuple[int, int], str]] = field(default_factory=WeakKeyDictionary)
