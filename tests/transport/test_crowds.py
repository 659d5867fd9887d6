"""Many people in one channel."""

import asyncio
import re
from statistics import quantiles

import pytest
from discord import MessageFlags

from tests.support.loopback.fake_players import Player, play_beside_a_spammer, seated
from tests.support.loopback.virtual import HERE, in_virtual_time
from tests.support.loopback.whole import reply_to, running
from tests.support.playing import hand_in, right


async def all_ask(players, text):
    return await asyncio.gather(*(player.ask(text) for player in players))


async def sharing_a_post(fake):
    """Three players, and the one post that holds their hands."""
    first, *players = seated(fake, 4, HERE)
    await first.ask("!play")
    parts = await all_ask(players, "!play")
    assert len({part.post.id for part in parts}) == 1
    return players, parts[0].post


# The solutions of five cards come in a file, which cannot share a post.
@pytest.mark.parametrize(("games", "cards", "seconds"), [(25, 4, 1.5), (25, 5, 2.5), (100, 4, 1.5)])
@in_virtual_time
async def test_a_full_channel_is_answered_promptly(config, games, cards, seconds):
    async with running(config) as (fake, _):
        turns = await play_beside_a_spammer(seated(fake, games, HERE), 45, cards)
        assert len(turns) > 2 * games
        assert quantiles([turn.wait for turn in turns], n=20)[-1] < seconds
        assert fake.limits.refused == 0


@in_virtual_time
async def test_one_player_costs_one_request_an_answer_and_never_waits(config):
    async with running(config, pictures=True) as (fake, _):
        ann = Player(fake, 1000, HERE)
        await ann.keep_playing(30, thinking=(1.2, 3), mistakes=0)
        assert max(turn.wait for turn in ann.turns) == pytest.approx(fake.latency, abs=0.01)
        assert len(fake.requests) == 1 + len(ann.turns)
        assert all(part.post.body["files"] and "<@" not in part.text for part in ann.parts)


@in_virtual_time
async def test_the_buttons_of_a_shared_post_act_on_the_pressers_own_game(config):
    async with running(config) as (fake, bot):
        (ann, bob, cy), post = await sharing_a_post(fake)
        form = await fake.press(ann.number, post, "Type")
        await asyncio.sleep(1)
        await fake.submit(ann.number, form, right(ann.parts[0].hand))
        assert "3 lives · Score **1**" in (await ann.read()).text
        hint = await reply_to(await fake.press(bob.number, post, "Hint"))
        assert hint.private and "💡" in hint.text
        await fake.press(bob.number, post, "Skip")
        assert "2 lives · Score **0**" in (await bob.read()).text
        await fake.press(cy.number, post, "Stop")
        assert "Game over, user1003" in (await cy.read()).text
        refusal = await reply_to(await fake.press(7, post, "Skip"))
        assert refusal.private and "no game" in refusal.text
        assert await bot.query("SELECT player, result, hints FROM hands") == [
            (ann.number, "solved", 0), (bob.number, "skipped", 1), (cy.number, "stopped", 0),
        ]  # fmt: skip


@pytest.mark.parametrize("pause", [0, 0.07, 5])
@in_virtual_time
async def test_a_second_press_of_skip_on_a_shared_post_costs_nothing(config, pause):
    async with running(config) as (fake, bot):
        (ann, _, _), post = await sharing_a_post(fake)
        await asyncio.sleep(1)
        await fake.press(ann.number, post, "Skip")
        await asyncio.sleep(pause)
        second = await fake.press(ann.number, post, "Skip")
        await asyncio.sleep(1)
        refusals = [(reply.private, "That hand is over" in reply.text) for reply in second.replies]
        assert second.response is not None
        assert refusals == ([(True, True)] if pause > 1 else [])
        assert await bot.query("SELECT player, result FROM hands") == [(ann.number, "skipped")]


@in_virtual_time
async def test_a_post_pings_only_the_players_whom_it_is_for_and_silently(config):
    pings = "<@7> <@1001> @everyone <@&5>"
    async with running(config) as (fake, _):
        players = seated(fake, 6, HERE)
        fake.nicknames = {player.number: pings for player in players}
        for player in players:
            await player.say("!play")
        for text in (f"!answer 1+2+ {pings}", f"!solve {pings}", f"!stats {pings}", f"!{pings}", "!skip", "!stop"):
            await asyncio.sleep(6)
            for player in players:
                await player.say(text)
        await asyncio.sleep(10)
        assert max(len(post.body["allowed_mentions"].get("users", ())) for post in fake.posts) > 1
        for post in fake.posts:
            allowed = post.body["allowed_mentions"]
            pinged = {int(user) for user in allowed.get("users", ())}
            assert (allowed["parse"], allowed.get("roles")) == ([], None)
            assert pinged == {int(user) for user in re.findall(r"(?m)^<@(\d+)>", post.text)}
            assert pinged <= {player.number for player in players}
            assert not pinged or post.body["flags"] & MessageFlags.suppress_notifications.flag


@in_virtual_time
async def test_whoever_solves_a_neighbours_hand_is_shown_their_own(config):
    async with running(config) as (fake, _):
        (ann, bob, _), _ = await sharing_a_post(fake)
        await asyncio.sleep(5)
        told = await ann.ask(right(bob.parts[0].hand))
        assert "for another hand" in told.text and "3 lives" in told.text
        assert told.hand == ann.parts[0].hand


@in_virtual_time
async def test_games_that_time_out_together_share_their_requests(config):
    async with running(config) as (fake, _):
        players = seated(fake, 100, HERE)
        hands = await all_ask(players, "!play")
        await asyncio.sleep(1)
        fake.requests.clear()
        verdicts = await asyncio.gather(*(player.read() for player in players))
        assert all("Time's up" in part.text and "2 lives" in part.text for part in verdicts)
        assert all(verdict.post.at > shown.deadline - 0.5 for shown, verdict in zip(hands, verdicts, strict=True))
        reads = fake.requests.count(("GET", f"channels/{HERE}/messages"))
        assert reads <= len({part.post.id for part in hands}) <= 12
        assert fake.limits.refused == 0


@in_virtual_time
async def test_a_challenge_for_a_hundred_people_costs_the_channel_no_posts(config):
    async def attempt(player):
        shown = await reply_to(await fake.press(player, offer, "Play"))
        for _ in range(2):
            form = await fake.tap(player, shown, "type")
            await asyncio.sleep(1)
            await fake.submit(player, form, right(hand_in(fake.versions[shown.id].text)))
            await asyncio.sleep(1)

    async with running(config) as (fake, bot):
        await fake.ask(7, HERE, "!challenge 2")
        (offer,) = fake.posts
        fake.requests.clear()
        await asyncio.gather(*map(attempt, range(1000, 1100)))
        assert await bot.query("SELECT count(*), sum(score) FROM results") == [(100, 200)]
        assert [post for post in fake.posts if not post.private] == [offer]
        assert {path.split("/")[0] for _, path in fake.requests} == {"interactions"}


@in_virtual_time
async def test_no_keypad_shows_a_races_hand_before_the_channel_does(config):
    async with running(config) as (fake, _):
        first = await fake.ask(1000, HERE, "!race")
        keypad = await reply_to(await fake.press(1001, fake.posts[-1], "Keypad"))
        fake.limits.ban(1)
        await fake.say(1000, HERE, right(hand_in(first)))
        await asyncio.sleep(0.3)
        await fake.tap(1001, keypad, "0")
        await asyncio.sleep(3)
        assert "hand 2" in fake.edits[0].text
        assert fake.edits[0].at > fake.posts[-1].at
