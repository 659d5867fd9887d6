"""Plays the open matches. Each change is committed, and only then announced."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import replace
from functools import partial
from math import inf
from random import Random

from bot.engine.active_game import ActiveGame, Announce, GameUpdate, Presenter, UnreachableError
from bot.engine.clock import HandClock
from bot.engine.log import DeduplicatingLog
from bot.engine.registry import GameRegistry
from bot.engine.summary import summarise
from bot.engine.tasks import Tasks, Workers
from bot.engine.timekeeper import Timekeeper
from bot.place import Place
from bot.storage import Store
from bot.storage.database import StorageError
from bot.storage.matches import Saved
from game.play.events import Action, Outcome, Phase, Verb
from game.play.records import Played
from game.play.rules import Clock, Rules
from game.play.state import Match, Player
from game.play.step import step
from game.play.turns import start

_LATEST_MOVE = 3600  # seconds, which is longer than a move can wait behind a slow post
_TIMED_MOVES = (Verb.ANSWER, Verb.HINT, Verb.SKIP)


class BusyError(Exception):
    """The player has another game open in this channel, or has already begun this challenge."""

    def __init__(self, game: ActiveGame) -> None:
        self.game = game


class Engine:
    def __init__(
        self,
        store: Store,
        registry: GameRegistry,
        presenter: Presenter,
        now: Callable[[], float],
        rng: Random,
        check_move: Callable[[ActiveGame, Action], None] = lambda _game, _action: None,
    ) -> None:
        """Make an engine with no games. `check_move` raises RefusalError for a challenge's move that must not count."""
        self.registry = registry
        self.now = now
        self.rng = rng
        self.log = DeduplicatingLog()
        self.tasks = Tasks()
        self.workers = Workers()
        self.timekeeper = Timekeeper(presenter, now, self._unasked)
        self._store = store
        self._presenter = presenter
        self._forgotten_at: dict[int, float] = {}  # by player, for as long as a move of theirs may still be on its way
        self._check_move = check_move

    async def load(self, *, terminal: bool = False) -> None:
        """Open a game for each stored match, with its clock paused."""
        last_running = 0 if terminal else await self._store.uptime.latest()
        for saved in await self._store.matches.load(terminal=terminal):
            # When a hand appeared is stored only with the next change, so it may not be known.
            match = saved.match.shown(saved.match.hand.dealt_at).interrupted()
            self.registry.add(self._new_game(saved._replace(match=match), max(saved.touched, last_running)))

    async def open(
        self,
        rules: Rules,
        place: Place,
        player: Player,
        announce: Announce | None = None,
        asked_at: float = 0,
        *,
        on_keypad: bool = False,
    ) -> ActiveGame:
        """Start a match and show its first hand. No move from before `asked_at` counts in it.

        Raises BusyError, or RefusalError.
        """
        skill = await self._store.hands.skill(player.id) if rules.adapts else None
        is_beginner = await self._store.hands.is_beginner(player.id)
        now = self.now()
        begin = partial(start, rules, player, self.rng.getrandbits(64), now, skill)
        match = begin() if rules.series else await self.workers.deal(player.id, rules.deck, begin)
        match = replace(match, asked_at=asked_at, is_beginners=is_beginner, on_keypad=on_keypad and not rules.shared)
        return await self.register(match, place, announce)

    async def register(self, match: Match, place: Place, announce: Announce | None) -> ActiveGame:
        """Open a game for a match, and show its hand. Raises BusyError, or StorageError."""
        now = self.now()
        game = self._new_game(Saved(f"{self.rng.getrandbits(64):016x}", place, match, now), now)
        if other := self.registry.in_the_way(game):
            raise BusyError(other)
        self.registry.add(game)
        async with game.turn:
            try:
                async with game.saving:
                    await self._commit(game, match, (), now)
                await self._show(GameUpdate(game, Outcome(match, phase=Phase.NEW_HAND), now), announce)
            except StorageError:
                self._unregister(game)
                raise
            except UnreachableError:
                await self._discard(game)
        return game

    async def act(self, game: ActiveGame, action: Action, announce: Announce | None = None) -> Outcome:
        """Apply an action, in its turn, to the hand that was open when it arrived.

        A tap waits for no turn and is not announced: its keypad redraws itself.
        Raises RefusalError for a move that is not allowed, and StorageError.
        """
        if action.verb in (Verb.ANSWER, Verb.TAP):
            self.registry.require_free_to_join(game, action.player.id)
        if action.verb is Verb.TAP:
            return await self._tap(game, action)
        if action.hand is None and action.verb not in (Verb.STOP, Verb.CLOSE, Verb.SHOW):
            action = replace(action, hand=game.match.hand.number)
        if action.verb in _TIMED_MOVES and game.match.rules.clock is Clock.DEADLINE:
            await self.timekeeper.time_out_before(game, action.at)
        try:
            async with game.turn:
                outcome = await self._apply(game, action)
                stopped = game.clock.deadline is None
                if outcome.phase in (Phase.NEW_HAND, Phase.WAITING) or (outcome.phase is Phase.SHOWN_AGAIN and stopped):
                    # The next action waits for this, since its verdict depends on when the hand appeared.
                    await self._show(GameUpdate(game, outcome, action.at), announce)
                    return outcome
            if outcome.phase is Phase.OVER:
                await self._conclude(GameUpdate(game, outcome, action.at), announce)
            elif outcome.event or outcome.phase is Phase.SHOWN_AGAIN:
                await self._remark(GameUpdate(game, outcome, action.at, game.clock.deadline), announce)
        except UnreachableError:
            # A private hand needs no channel: its player can ask for it again.
            if not (game.match.over or game.match.rules.private):
                await self._unasked(game, Verb.CLOSE)
        return outcome

    async def abandon(self, games: Iterable[ActiveGame]) -> None:
        """Close matches that cannot go on, keeping their scores."""
        await asyncio.gather(*(self._unasked(game, Verb.CLOSE) for game in games))

    async def stop(self, games: Iterable[ActiveGame], at: float) -> None:
        """End matches as they stood at a moment, with no summary. Raises StorageError."""

        async def stop_one(game: ActiveGame) -> None:
            async with game.turn:
                if game.match.over:
                    return
                outcome = await self._apply(game, Action(Verb.STOP, game.match.owner, at))
            with suppress(UnreachableError):
                await self._presenter.announce(GameUpdate(game, outcome, self.now()))

        await asyncio.gather(*map(stop_one, games))

    async def forget(self, player: int) -> None:
        """Take a player out of the store and out of every match, recording nothing.

        It is all or nothing: after a StorageError, nothing has changed. It waits for no post.
        """
        games = [game for game in self.registry if game.match.involves(player) or game.place.scope_id == player]
        async with AsyncExitStack() as locks:
            for game in games:
                await locks.enter_async_context(game.saving)
            saved = {
                game: Saved(game.id, game.place, game.match, game.touched) for game in games if not game.match.over
            }
            self.registry.forget_ended(player)
            await self._store.forget(player, saved.values())
            self._forgotten_at[player] = self.now()
            asyncio.get_running_loop().call_later(_LATEST_MOVE, self._forgotten_at.pop, player, None)
            for game in saved:
                if saved[game].goes_on_without(player):
                    game.match = game.match.without(player)
                else:
                    self._unregister(game)

    async def close(self) -> None:
        """Stop every clock. The matches stay stored, to be resumed."""
        await self.tasks.close()
        for game in self.registry:
            game.clock.end()
        self.workers.close()

    def _new_game(self, saved: Saved, paused_since: float) -> ActiveGame:
        def on_due() -> None:
            self.tasks.spawn(self.timekeeper.on_due(game, game.clock.state))

        game = ActiveGame(*saved, HandClock(self.now, on_due, paused_since))
        return game

    def _unregister(self, game: ActiveGame) -> None:
        game.clock.end()
        game.match = replace(game.match, over=True)
        self.registry.remove(game)

    async def _discard(self, game: ActiveGame) -> None:
        await self._store.matches.discard(game.id)
        self._unregister(game)

    async def _tap(self, game: ActiveGame, action: Action) -> Outcome:
        """Apply a tap, and commit it if it makes or undoes a step. A selection is not stored."""
        async with game.saving:
            if self._is_forgotten(game, action):
                return Outcome(game.match)
            outcome = step(game.match, action)
            if outcome.match != game.match:
                await self._commit(game, outcome.match, (), self.now())
            game.match = outcome.match
        return outcome

    async def _apply(self, game: ActiveGame, action: Action) -> Outcome:
        """Work out what an action does, and commit it."""
        async with game.saving:
            if action.verb is Verb.ANSWER and self._is_forgotten(game, action):
                return Outcome(game.match)
            if game.place.challenge:
                self._check_move(game, action)
            if unheard := game.clock.take_unheard(action.at):
                game.match = game.match.interrupted(unheard)
            outcome = await self.workers.deal(game, game.match.rules.deck, partial(step, game.match, action))
            if outcome.match is not game.match:
                # Showing a hand again is no play, and must not keep an abandoned match open.
                touched = game.touched if action.verb is Verb.RESUME else self.now()
                await self._commit(game, outcome.match, outcome.played, touched)
        return outcome

    def _is_forgotten(self, game: ActiveGame, action: Action) -> bool:
        """Whether a move was sent before its player was forgotten, and would bring them back into a shared match."""
        return game.match.rules.shared and action.at <= self._forgotten_at.get(action.player.id, -inf)

    async def _commit(self, game: ActiveGame, match: Match, played: tuple[Played, ...], touched: float) -> None:
        began = self.now()
        try:
            await self._store.matches.save(game.id, game.place, match, played, touched)
        except Exception:
            game.clock.suspend(since=began)
            raise
        game.match, game.touched = match, touched
        if match.over:
            self._unregister(game)
            self.registry.note_ended(game)
            self._store.toplist.update()

    async def _show(self, update: GameUpdate, announce: Announce | None) -> None:
        """Show a hand, and start its clock from the moment that it appears."""
        game, rules = update.game, update.match.rules
        game.clock.await_showing()
        try:
            shown_at = await (announce or self._presenter.announce)(update)
        except Exception:
            game.clock.suspend(since=update.at)
            raise
        if shown_at is not None:
            async with game.saving:  # or a tap that is being committed would overwrite it
                game.match = game.match.shown(shown_at)
        if update.match.is_waiting:
            self.timekeeper.wait_to_be_asked(game)
        elif rules.clock is Clock.CAP:
            game.clock.start(None)
        elif shown_at is None and rules.private and update.outcome.phase is Phase.SHOWN_AGAIN:
            self.timekeeper.wait_for_player(game)
        else:
            self.timekeeper.start(game, update.written_deadline or update.deadline(shown_at or self.now()))

    async def _remark(self, update: GameUpdate, announce: Announce | None) -> None:
        """Say something about the open hand. A lone player gets back the time that they waited for it."""
        game, clock = update.game, update.game.clock
        try:
            with nullcontext() if update.match.rules.shared else clock.defer_timeout():
                shown_at = await (announce or self._presenter.announce)(update)
        except UnreachableError:
            return  # the match does not depend on it
        same_hand = game.match.hand.number == update.match.hand.number
        if shown_at and same_hand and update.due and clock.deadline:
            deadline = update.written_deadline or update.deadline(shown_at)
            if deadline > clock.deadline:
                clock.extend(deadline)

    async def _conclude(self, update: GameUpdate, announce: Announce | None) -> None:
        if not update.match.rules.private:
            with suppress(StorageError):  # the result is safe, and must be announced even so
                update.summary = await summarise(
                    self._store, update.game.id, update.game.place, update.match, self.now()
                )
        await (announce or self._presenter.announce)(update)

    async def _unasked(self, game: ActiveGame, verb: Verb) -> None:
        """Apply a timeout, or any other action that no player asked for."""
        try:
            await self.act(game, Action(verb, game.match.owner, self.now()))
        except StorageError as error:
            self.log.cannot_save(error)
