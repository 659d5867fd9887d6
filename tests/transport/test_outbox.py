"""The outbox, through real discord.py, against Discord's limits."""

import asyncio
import logging
from itertools import pairwise
from unittest.mock import patch

import pytest

from bot.engine.active_game import OutageError, UnreachableError
from bot.transport.clock import loop_time
from bot.transport.post import Attachment, Button, OutgoingMessage
from bot.transport.requests import Priority
from tests.support.loopback.virtual import HERE, THERE, connected, deadline, in_virtual_time

SILENT = 4096
ANSWER = Button("Type", "answer")


def hand(player):
    brief = OutgoingMessage(f"<@{player}> brief".ljust(150, "."), [ANSWER], mentions=(player,))
    return OutgoingMessage(
        f"<@{player}> in full", [ANSWER], [Attachment("hand.png", b"picture")], (player,), lambda: brief
    )


def start(client, post, priority=Priority.REPLY, channel=HERE):
    return asyncio.create_task(client.outbox.post(channel, post, priority))


def texts(fake):
    return [post.text for post in fake.posts]


@in_virtual_time
async def test_a_player_alone_gets_one_request_an_answer_and_no_wait_even_for_the_windows_last():
    async with connected() as (fake, client):
        for _ in range(5):
            began = loop_time()
            receipt = await client.outbox.post(HERE, OutgoingMessage("@everyone <@7>"), Priority.GAME)
            assert loop_time() - began == pytest.approx(fake.latency)
            assert receipt == (fake.posts[-1].id, pytest.approx(fake.posts[-1].at, abs=0.002), False)
        assert len(fake.requests) == 5
        assert fake.posts[0].body["allowed_mentions"] == {"parse": []}


@in_virtual_time
async def test_a_post_is_silent_unless_it_is_meant_to_notify():
    async with connected() as (fake, client):
        for post in (OutgoingMessage("a hand"), hand(7), OutgoingMessage("<@7> a duel", mentions=(7,), notifies=True)):
            await client.outbox.post(HERE, post)
        assert [post.body.get("flags") for post in fake.posts] == [SILENT, SILENT, None]


@in_virtual_time
async def test_posts_that_wait_merge_and_ping_only_their_players():
    async with connected() as (fake, client):
        await client.outbox.post(HERE, hand(1), Priority.GAME)
        receipts = await asyncio.gather(*(start(client, hand(player), Priority.GAME) for player in (2, 3)))
        alone, merged = fake.posts
        assert (alone.text, alone.body["files"]) == ("<@1> in full", {"hand.png": b"picture"})
        assert merged.text == f"{hand(2).brief().text}\n\n{hand(3).brief().text}"
        assert (merged.body["allowed_mentions"], merged.body["flags"]) == ({"parse": [], "users": [2, 3]}, SILENT)
        assert len(merged.body["components"][0]["components"]) == 1
        assert "files" not in merged.body
        assert {receipt.message_id for receipt in receipts} == {merged.id}


@in_virtual_time
async def test_a_crowds_posts_are_spread_over_the_window_and_a_spammer_takes_none_from_it():
    async def answer(player):
        await asyncio.sleep(player / 7)
        began = fake.now()
        return (await client.outbox.post(HERE, hand(player), Priority.GAME)).shown_at - began

    async with connected() as (fake, client):
        spam = [start(client, OutgoingMessage("s" * 600)) for _ in range(20)]
        assert max(await asyncio.gather(*map(answer, range(1, 150)))) < 1.2
        assert all(reply.done() for reply in spam)
        assert fake.limits.refused == 0


@in_virtual_time
async def test_without_headers_a_channel_is_not_paced():
    async with connected(limits=False, latency=0) as (fake, client):
        began = loop_time()
        await asyncio.gather(*(start(client, OutgoingMessage(str(number), [ANSWER])) for number in range(20)))
        assert texts(fake) == [str(number) for number in range(20)]
        assert loop_time() - began < 0.1


@in_virtual_time
async def test_games_go_first_in_a_channel_but_not_for_ever():
    async with connected() as (fake, client):
        order = [Priority.BACKGROUND, Priority.REPLY, *[Priority.GAME] * 6]
        await asyncio.gather(
            *(start(client, OutgoingMessage(priority.name[0], [ANSWER]), priority) for priority in order)
        )
        assert "".join(texts(fake)) == "GGGBGGGR"


@in_virtual_time
async def test_daily_posts_draw_no_429_and_hold_up_no_game_even_in_their_own_channel():
    async with connected(channels=range(200)) as (fake, client):
        daily = [
            start(client, OutgoingMessage("daily", [ANSWER]), Priority.BACKGROUND, channel) for channel in range(200)
        ]
        await asyncio.sleep(1)
        began = loop_time()
        await client.outbox.post(199, OutgoingMessage("hand"), Priority.GAME)
        assert loop_time() - began < 0.2
        await asyncio.gather(*daily)
        assert (len(fake.posts), fake.limits.refused) == (201, 0)


@pytest.mark.parametrize("via", [True, False])
@in_virtual_time
async def test_it_speaks_again_after_a_global_429_though_its_callers_were_cancelled(via):
    async with connected() as (fake, client):
        fake.limits.via = via
        fake.limits.ban(65)
        over_at = fake.now() + 65
        first = start(client, deadline)
        await asyncio.sleep(30)
        unsent = start(client, OutgoingMessage("withdrawn"), channel=THERE)
        with pytest.raises(OutageError):
            await client.outbox.history(HERE, 0)
        first.cancel()
        unsent.cancel()
        receipt = await client.outbox.post(THERE, deadline)
        await asyncio.sleep(5)
        assert 0 <= receipt.shown_at - over_at < 2
        assert [float(post.text) - post.at for post in fake.posts] == pytest.approx([0, 0], abs=0.5)
        assert (fake.limits.refused, fake.edits) == (1, [])


@in_virtual_time
async def test_a_channels_429_is_waited_out_and_holds_up_no_other():
    async with connected() as (fake, client):
        for _ in range(5):
            fake.limits.spend("messages", str(HERE))
        began, refused = fake.now(), start(client, OutgoingMessage("late"))
        await asyncio.sleep(1)
        assert (await client.outbox.post(THERE, OutgoingMessage("prompt"))).shown_at - began < 1.1
        assert 5 <= (await refused).shown_at - began < 5.2
        assert fake.limits.refused == 1


@in_virtual_time
async def test_a_retry_posts_once_and_loses_nobody_who_came_meanwhile():
    async with connected() as (fake, client):
        fake.faults.extend([503, "reset", 500, 429, "reset after posting"])
        first = start(client, OutgoingMessage("first"))
        await asyncio.sleep(1)
        await asyncio.gather(first, start(client, OutgoingMessage("second")))
        assert texts(fake) == ["first", "second"]


@in_virtual_time
async def test_a_request_that_hangs_does_not_silence_its_channel(caplog):
    async with connected() as (fake, client):
        fake.before_reply = lambda _: asyncio.sleep(1000)
        began = loop_time()
        await client.outbox.post(HERE, OutgoingMessage("once"))
        assert loop_time() - began < 30
        assert texts(fake) == ["once"]
        assert "did not get through (Timeout" in caplog.text


@in_virtual_time
async def test_it_gives_up_after_a_quarter_of_an_hour_or_a_refusal(caplog):
    async with connected() as (fake, client):
        with pytest.raises(UnreachableError, match="Unknown Channel") as refusal:
            await client.outbox.post(99, OutgoingMessage("gone"))
        assert not isinstance(refusal.value, OutageError)
        fake.down, began = True, loop_time()
        with pytest.raises(OutageError, match="503"):
            await client.outbox.post(HERE, OutgoingMessage("never"))
        assert 900 < loop_time() - began < 910
        assert sum(record.levelno == logging.WARNING for record in caplog.records) == 3


@in_virtual_time
async def test_a_merged_post_is_not_given_up_while_any_part_has_time_left():
    async with connected() as (fake, client):
        client.outbox.requests.pacer.hold(600)
        older = start(client, OutgoingMessage("older"))
        await asyncio.sleep(599)
        newer = start(client, OutgoingMessage("newer"))
        async with fake.api_outage():
            await asyncio.sleep(400)
        assert await older == await newer
        assert texts(fake) == ["older\n\nnewer"]


@in_virtual_time
async def test_one_refused_part_does_not_take_the_others_with_it():
    async with connected() as (fake, client):
        fake.faults.extend([400, 400])
        bad, good = await asyncio.gather(
            start(client, OutgoingMessage("bad")), start(client, OutgoingMessage("ok")), return_exceptions=True
        )
        assert isinstance(bad, UnreachableError)
        assert [(post.id, post.text) for post in fake.posts] == [(good.message_id, "ok")]


@in_virtual_time
async def test_a_file_comes_from_disk_and_is_dropped_if_it_is_refused(tmp_path):
    async with connected() as (fake, client):
        post = OutgoingMessage("here", files=[Attachment("all.csv", tmp_path / "all.csv")])
        with pytest.raises(FileNotFoundError):
            await client.outbox.post(HERE, post)
        (tmp_path / "all.csv").write_bytes(b"1,2,3")
        fake.faults.append(503)
        await client.outbox.post(HERE, post)
        fake.upload_limit = 4
        await client.outbox.post(HERE, post)
        assert [post.body.get("files") for post in fake.posts] == [{"all.csv": b"1,2,3"}, None]


@in_virtual_time
async def test_the_file_of_a_post_that_uses_up_the_channels_window_can_be_deleted_at_once(tmp_path):
    async with connected() as (fake, client):
        for _ in range(4):
            await client.outbox.post(HERE, OutgoingMessage("hi"))
        (tmp_path / "all.csv").write_bytes(b"1,2,3")
        with (tmp_path / "all.csv").open("rb") as file, patch("pathlib.Path.open", return_value=file):
            await client.outbox.post(HERE, OutgoingMessage("all", files=[Attachment("all.csv", tmp_path / "all.csv")]))
            assert file.closed
            (tmp_path / "all.csv").unlink()
        assert fake.posts[4].body["files"] == {"all.csv": b"1,2,3"}


@pytest.mark.parametrize(
    "buttons",
    [
        [Button("Same", "id")] * 2,
        [Button("Long", "x" * 101)],
        [Button("x" * 81, "id")],
    ],
)
@in_virtual_time
async def test_buttons_beyond_discords_sizes_are_a_refusal(buttons):
    async with connected() as (_, client):
        with pytest.raises(UnreachableError, match="Invalid Form Body"):
            await client.outbox.post(HERE, OutgoingMessage("keys", buttons))


@in_virtual_time
async def test_replies_are_shed_and_games_never():
    async with connected() as (_, client):
        replies = [start(client, OutgoingMessage("reply")) for _ in range(60)]
        games = [start(client, OutgoingMessage("game"), Priority.GAME) for _ in range(200)]
        outcomes = await asyncio.gather(*replies, *games, return_exceptions=True)
        shed = [number for number, outcome in enumerate(outcomes) if isinstance(outcome, OutageError)]
        assert shed == list(range(50, 60))


@pytest.mark.parametrize("offset", [-30, 0, 30])
@in_virtual_time
async def test_the_first_deadline_is_true_whatever_the_computers_clock_says(offset):
    async with connected(clock_offset=offset) as (fake, client):
        await client.outbox.post(HERE, deadline)
        await client.outbox.post(THERE, deadline)
        await asyncio.sleep(1)
        shown = {sent.id: float(sent.text) for sent in fake.posts + fake.edits}
        assert shown == pytest.approx({post.id: post.at for post in fake.posts}, abs=0.3)
        assert len(fake.edits) == bool(offset)
        assert client.clock.now() == pytest.approx(fake.now(), abs=0.3)


@in_virtual_time
async def test_an_old_message_returned_for_its_nonce_does_not_set_the_clock_back():
    async with connected() as (fake, client):
        first = await client.outbox.post(HERE, OutgoingMessage("daily"), nonce="day")
        await asyncio.sleep(100)
        assert await client.outbox.post(HERE, OutgoingMessage("daily"), nonce="day") == first
        assert client.clock.now() == pytest.approx(fake.now(), abs=0.3)


@in_virtual_time
async def test_a_channel_is_quiet_while_it_has_room_and_is_then_forgotten():
    async with connected() as (_, client):
        quiet = [client.outbox.is_quiet(HERE)]
        for _ in range(4):
            posting = start(client, OutgoingMessage("hi"))
            await asyncio.sleep(0)
            assert not client.outbox.is_quiet(HERE)
            await posting
            quiet.append(client.outbox.is_quiet(HERE))
        assert quiet == [True, True, True, True, False]
        await asyncio.sleep(5)
        assert client.outbox.is_quiet(HERE)
        assert client.outbox._queues == {}


@in_virtual_time
async def test_reactions_keep_to_their_limit_and_stale_ones_are_dropped():
    async with connected() as (fake, client):
        for message in range(1, 21):
            client.outbox.react(HERE, message, "❌")
        await asyncio.sleep(30)
        assert fake.reactions == [(message, "❌") for message in range(1, 16)]  # five seconds' worth
        assert fake.limits.refused == 0


@in_virtual_time
async def test_history_goes_beyond_a_page_but_not_on_for_ever():
    async with connected() as (fake, client):
        fake.holding = True
        ids = [await fake.say(7, HERE, "chat") for _ in range(3200)]
        assert all(earlier < later for earlier, later in pairwise(ids))
        assert [message.id for message in await client.outbox.history(HERE, ids[-251])] == ids[-250:]
        assert [message.id for message in await client.outbox.history(HERE, 1)] == ids[:3000]
        with pytest.raises(UnreachableError):
            await client.outbox.history(99, 1)
        fake.down = True
        with pytest.raises(OutageError):
            await client.outbox.history(HERE, 1)


@in_virtual_time
async def test_closing_cancels_callers_and_does_not_call_them_unreachable():
    async with connected() as (fake, client):
        posts = [start(client, OutgoingMessage(text, [ANSWER])) for text in ("in flight", "waiting")]
        await asyncio.sleep(0.01)
        await client.close()
        posts.append(start(client, OutgoingMessage("too late"), channel=THERE))
        await asyncio.wait(posts)
        assert [post.cancelled() for post in posts] == [True] * 3
        assert texts(fake) == ["in flight"]


@in_virtual_time
async def test_no_game_waits_for_a_long_upload(tmp_path):
    async with connected() as (fake, client):
        (tmp_path / "all.csv").write_bytes(b"1,2,3")
        await client.outbox.post(HERE, OutgoingMessage("hand"), Priority.GAME)
        fake.before_reply = lambda _: asyncio.sleep(15)
        export = start(client, OutgoingMessage("all", files=[Attachment("all.csv", tmp_path / "all.csv")]))
        await asyncio.sleep(1)
        await asyncio.wait_for(client.outbox.post(HERE, OutgoingMessage("next hand"), Priority.GAME), 0.2)
        await export
        assert texts(fake) == ["hand", "all", "next hand"]


@pytest.mark.parametrize(("count", "row"), [(6, 0), (26, None)])
@in_virtual_time
async def test_more_buttons_than_fit_fail_only_their_own_post(count, row):
    async with connected() as (fake, client):
        with pytest.raises(ValueError, match=r"row|maximum"):
            await client.outbox.post(
                HERE, OutgoingMessage("keys", [Button("Key", str(each), row=row) for each in range(count)])
            )
        await client.outbox.post(HERE, OutgoingMessage("next"))
        assert texts(fake) == ["next"]


@pytest.mark.parametrize("fault", ["reset after posting", "reset"])
@in_virtual_time
async def test_a_post_appears_once_though_an_outage_outlasts_its_nonce(fault):
    async with connected() as (fake, client):
        fake.faults.append(fault)
        posting = start(client, deadline)
        await asyncio.sleep(0.2)
        async with fake.api_outage():
            await asyncio.sleep(600)
        receipt = await posting
        await asyncio.sleep(5)
        (post,) = fake.posts
        assert receipt.message_id == post.id
        assert float(fake.versions[post.id].text) == pytest.approx(post.at, abs=0.5)
