"""Nothing that one person does holds up another."""

import asyncio
import threading
import unicodedata
from contextlib import closing
from itertools import count

import pytest
from discord import AppCommandOptionType as OptionType

from bot.core.cog import LONGEST_TEXT
from bot.engine.tasks import Workers
from game.play.dealer import Deck
from game.solving.techniques import Technique
from tests.support.commands import COMMANDS, options_of
from tests.support.loopback.fake_channels import User
from tests.support.loopback.games import ANN, ELSEWHERE, SERVERS, begin, results
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running
from tests.support.playing import hand_in, right

BOB, TOO_LONG = 77, f"up to {LONGEST_TEXT} characters"


@in_virtual_time
async def test_forgetting_someone_whose_post_is_stuck_holds_up_no_challenge(config):
    async with running(config, servers=SERVERS) as (fake, bot):
        await fake.ask(BOB, ELSEWHERE, "!challenge")
        game = await begin(fake, "typed")
        fake.before_reply = lambda _: asyncio.sleep(15)
        await (await game.prepare())()
        question = await reply_to(await fake.slash(ANN, HERE, "forgetme", locale="en-US"))
        await fake.press(ANN, question, next(iter(question.buttons)))
        await asyncio.sleep(0.5)
        await fake.say(BOB, ELSEWHERE, "!challenge close")
        await asyncio.sleep(1)
        assert "is over" in fake.posts[-1].text
        assert await results(bot) == []
        await asyncio.sleep(300)
        assert (await results(bot), await bot.query("SELECT * FROM matches")) == ([], [])


@in_virtual_time
async def test_rewriting_the_toplist_without_someone_holds_up_no_race_and_no_challenge(config, monkeypatch):
    async with running(config, servers=SERVERS) as (fake, bot):
        await fake.ask(BOB, ELSEWHERE, "!challenge")
        hand = hand_in(await fake.ask(ANN, HERE, "!race"))
        monkeypatch.setattr(bot.store.toplist, "update", lambda: asyncio.create_task(asyncio.sleep(30)))
        forgetting = asyncio.create_task(bot.client.challenge_service.forget(ANN))
        await asyncio.sleep(1)
        await fake.ask(BOB, HERE, right(hand))
        assert "is over" in await fake.ask(BOB, ELSEWHERE, "!challenge close")
        assert await results(bot) == ["solved"]
        assert not forgetting.done()
        await forgetting


@pytest.mark.parametrize("text", ["a" * (LONGEST_TEXT + 1), "ﷺ" * (LONGEST_TEXT // 18 + 1)], ids=["plain", "growing"])
@in_virtual_time
async def test_every_command_and_option_has_the_one_limit(config, text):
    people = count(1000)  # so that nobody is told to slow down
    async with running(config) as (fake, _):
        for name, command in COMMANDS.items():
            assert TOO_LONG in await fake.ask(next(people), HERE, f"!{name} {text}"), name
            needed = {"opponent": User(7)} if name == "duel" else {}
            for option in (
                each.name for each in options_of(command) if each.type is OptionType.string and not each.choices
            ):
                sent = await fake.slash(next(people), HERE, name, locale="en-US", **needed, **{option: text})
                assert TOO_LONG in (await reply_to(sent)).text, (name, option)


@in_virtual_time
async def test_a_text_at_the_limit_is_read(config):
    async with running(config) as (fake, _):
        assert "3 solutions" in await fake.ask(ANN, HERE, "!solve 3 8 Q" + "K".rjust(LONGEST_TEXT - len("3 8 Q")))


@in_virtual_time
async def test_no_text_past_the_limit_is_normalised_whole(config, monkeypatch):
    """For a run of accents, that takes quadratic time."""
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    accents = "\u0f73" * 3990
    async with running(config) as (fake, _):
        await begin(fake, "typed")
        for opening in ("", "!", "!solve "):
            await fake.say(ANN, HERE, opening + accents)
        await reply_to(await fake.slash(ANN, HERE, "solve", cards=accents))
    assert max(lengths) <= LONGEST_TEXT


@pytest.mark.parametrize(
    ("deck", "is_slow"),
    [(Deck(), False), (Deck(size=5), True), (Deck(target=36), True), (Deck(technique=Technique.QUOTIENT), True)],
)
async def test_a_slow_deal_is_made_in_another_thread(deck, is_slow):
    with closing(Workers()) as workers:
        assert (await workers.deal(ANN, deck, threading.get_ident) != threading.get_ident()) == is_slow


@in_virtual_time
async def test_an_answer_that_waits_behind_a_slow_post_does_not_bring_back_a_forgotten_player(config):
    async with running(config) as (fake, bot):
        answer = right(hand_in(await fake.ask(BOB, HERE, "!race")))
        fake.faults.extend([503] * 4)
        await fake.say(BOB, HERE, answer)
        await fake.say(ANN, HERE, answer)
        await asyncio.sleep(1)
        await bot.client.challenge_service.forget(ANN)
        await asyncio.sleep(20)
        (active,) = bot.client.engine.registry
        assert not active.match.involves(ANN)
        assert await bot.query("SELECT player FROM hands") == [(BOB,)]
        await fake.say(ANN, HERE, right(active.match.ranks))
        await asyncio.sleep(1)
        assert active.match.includes(ANN)
