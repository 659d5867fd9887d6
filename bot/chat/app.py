"""What a handler may use."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from bot.chat.handled import Handled
from bot.chat.hearing import Hearing
from bot.chat.stage import Stage
from bot.chat.throttle import Throttle
from bot.chat.wire.gateway import Gateway
from bot.hosting.challenges import Organiser
from bot.hosting.host import Host
from bot.hosting.table import Table
from bot.storage import Store


@dataclass(frozen=True)
class App:
    gateway: Gateway
    store: Store
    host: Host
    organiser: Organiser
    stage: Stage
    hearing: Hearing
    throttle: Throttle = field(default_factory=Throttle)
    handled: Handled = field(default_factory=Handled)
    # What was typed in the answer modal and was not right, by table, and then by player and hand.
    failed_answers: WeakKeyDictionary[Table, dict[tuple[int, int], str]] = field(default_factory=WeakKeyDictionary)
