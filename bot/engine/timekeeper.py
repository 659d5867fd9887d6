"""Decides what a hand's clock leads to: a timeout, the hand shown again, or the end of an abandoned match.

A timeout stands only if its players could have been heard, and answered, for as long as its clock ran. Whatever puts
that in doubt stops the clock. Once the presenter has caught up, the hand is shown again with a fresh one.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from functools import partial

from bot.engine.active_game import ActiveGame, Presenter, UnreachableError
from bot.engine.clock import ARRIVAL_SECONDS, RETRY_SECONDS, Paused, Retrying, Running, State, TimeWarning, Uncapped
from game.play.events import Verb
from game.play.rules import Clock

log = logging.getLogger(__name__)

ABANDONED_SECONDS = 3600  # past its deadline, after which a stopped match is closed instead of resumed
_OVERSLEPT_SECONDS = 30  # a timeout that comes later than this shows that the computer was asleep
_ASK_SECONDS, _LEAST_ASK_SECONDS = 600, 60
_WARNING_SECONDS = 15  # or a quarter of a shorter clock
_SHORTEST_WARNED_CLOCK = 20


class Timekeeper:
    def __init__(
        self, presenter: Presenter, now: Callable[[], float], apply: Callable[[ActiveGame, Verb], Awaitable[None]]
    ) -> None:
        self._presenter = presenter
        self._now = now
        self._apply = apply  # makes a move that no player asked for

    def start(self, game: ActiveGame, deadline: float) -> None:
        """Run the clock of a hand that has just appeared, and have its players warned before it is lost."""
        rules = game.match.rules
        seconds = rules.seconds_at(game.match.score)
        warning = None
        if rules.clock is Clock.DEADLINE and seconds >= _SHORTEST_WARNED_CLOCK:
            warning = TimeWarning(min(_WARNING_SECONDS, seconds // 4), partial(self._presenter.warn, game))
        game.clock.start(deadline, warning)

    async def hold_timeouts(self, games: list[ActiveGame], asked_at: float, responding: Awaitable[bool]) -> None:
        """Hold back timeouts while `responding` answers a player about these games. If it fails, stop their clocks."""
        in_time = {game: game.clock.state for game in games if _is_in_time(game.clock.state, asked_at)}
        with ExitStack() as owed:
            for game in in_time:
                owed.enter_context(game.clock.defer_timeout())
            responded = await responding
        if responded:
            for game in games:
                self._note_answered(game)
            return
        for game, state in in_time.items():
            if game.clock.state == state:  # with a new deadline, it has reached its player some other way
                game.clock.suspend(since=asked_at)

    def _note_answered(self, game: ActiveGame) -> None:
        rules = game.match.rules
        if rules.clock is Clock.SILENCE:  # any tap resets the idle timer
            game.clock.extend(self._now() + rules.seconds)
        if rules.private and isinstance(game.clock.state, Retrying):  # it can be shown again at last
            game.clock.retry_in(0)

    async def time_out_before(self, game: ActiveGame, sent_at: float) -> None:
        """Apply the timeout before a move that was sent too late, unless the hand turns out to have had more time."""
        clock = game.clock
        while clock.cutoff is not None and sent_at > clock.cutoff:
            if clock.replies_owed:
                await asyncio.sleep(ARRIVAL_SECONDS)
            else:
                await self.on_due(game, clock.state)

    def wait_to_be_asked(self, game: ActiveGame) -> None:
        """Give a player ten minutes from their timeout to ask for the next hand, and a minute at least from now."""
        game.clock.start(max(game.touched + _ASK_SECONDS, self._now() + _LEAST_ASK_SECONDS))

    def wait_for_player(self, game: ActiveGame) -> None:
        """Hold a private hand until its player presses something, since only a response can show it again."""
        game.clock.note_heard()
        abandoned_in = game.touched + game.match.rules.seconds + ABANDONED_SECONDS - self._now()
        # A challenge's hand is never abandoned, so that time may have passed.
        game.clock.retry_in(abandoned_in + RETRY_SECONDS if abandoned_in > 0 else ABANDONED_SECONDS)

    def note_unheard(self, game: ActiveGame, look_again_in: float = RETRY_SECONDS) -> None:
        """Suspend a game's clock, since what its players send from now may not arrive."""
        game.clock.suspend(since=self._now())
        game.clock.retry_in(look_again_in)

    def note_heard_again(self, game: ActiveGame) -> None:
        """Show the hand again at once. A clock that is counting began during the fault, so none of its time stands."""
        if isinstance(game.clock.state, Running | Uncapped | Retrying):
            game.clock.suspend()
            game.clock.retry_in(0)

    def pause(self, games: Iterable[ActiveGame], since: float) -> None:
        """Stop these games' clocks until `resume`. `since` is when the connection was lost."""
        for game in games:
            game.clock.pause(since)

    async def resume(self, games: Iterable[ActiveGame]) -> None:
        """Show each paused hand again once the connection is back, or close its match if that is long abandoned."""
        paused = [game for game in games if isinstance(game.clock.state, Paused)]
        await asyncio.gather(*(self.on_due(game, game.clock.state) for game in paused))

    async def on_due(self, game: ActiveGame, state: State) -> None:
        """Handle a clock's deadline or retry. After any error it is tried again, so that no clock stops for good."""
        try:
            await self._act_on(game, state)
        except Exception:
            log.exception("The clock of a game in channel %s failed, and will be tried again.", game.place.channel)
            if game.clock.state is state:
                game.clock.suspend()

    async def _act_on(self, game: ActiveGame, state: State) -> None:
        """Time the hand out, show it again or close its match, once the moves sent before now have been applied."""
        clock, verb = game.clock, Verb.TIMEOUT if isinstance(state, Running) else Verb.RESUME
        if clock.replies_owed and clock.deadline:  # catching up costs requests, and would have to be done again
            clock.look_again()
            return
        try:
            caught_up = await self._presenter.catch_up(game)
        except UnreachableError:
            caught_up, verb = True, Verb.CLOSE
        async with game.turn:
            if clock.state is not state:
                return
            if caught_up and clock.replies_owed and clock.deadline:
                clock.look_again()
                return
            if not caught_up or (clock.deadline and self._now() > clock.deadline + _OVERSLEPT_SECONDS):
                clock.suspend()
                return
        if verb is Verb.RESUME and self._is_abandoned(game):
            verb = Verb.CLOSE
        await self._apply(game, verb)

    def _is_abandoned(self, game: ActiveGame) -> bool:
        rules = game.match.rules
        return rules.clock is not Clock.CAP and self._now() > game.touched + rules.seconds + ABANDONED_SECONDS


def _is_in_time(state: State, sent_at: float) -> bool:
    """Whether something was sent while its player's time on the hand was being counted."""
    return isinstance(state, Uncapped) or (isinstance(state, Running) and sent_at <= state.cutoff)
