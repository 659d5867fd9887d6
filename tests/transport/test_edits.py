"""An edit never holds up a post, and one that is too late to be of use is dropped."""

import asyncio

import pytest

from bot.transport.clock import loop_time
from bot.transport.post import Attachment, Button, OutgoingMessage
from bot.transport.requests import Priority
from tests.support.loopback.virtual import HERE, connected, in_virtual_time

HAND = OutgoingMessage("hand", [Button("Type", "answer")], [Attachment("hand.png", b"picture")])
RETIRED = OutgoingMessage("over", [Button("Keypad", "keypad")])


async def posted(client, channel=HERE):
    return (await client.outbox.post(channel, HAND, Priority.GAME)).message_id


async def seconds_to_post(client, channel=HERE):
    began = loop_time()
    await posted(client, channel)
    return loop_time() - began


def edited(fake):
    return [edit.text for edit in fake.edits]


@pytest.mark.parametrize(
    ("text_only", "buttons", "files"), [(True, ["Type"], {"hand.png": b"picture"}), (False, ["Keypad"], None)]
)
@in_virtual_time
async def test_an_edit_replaces_the_whole_message_or_only_its_text(text_only, buttons, files):
    async with connected() as (fake, client):
        message = await posted(client)
        client.outbox.edit(HERE, message, RETIRED, text_only=text_only)
        await asyncio.sleep(1)
        assert fake.versions[message].text == "over"
        assert list(fake.versions[message].buttons) == buttons
        assert fake.versions[message].body.get("files") == files


@in_virtual_time
async def test_a_429_on_an_edit_holds_back_only_edits_and_drops_those_that_cannot_wait():
    async with connected() as (fake, client):
        first, second = await posted(client), await posted(client)
        fake.limits.ban_edits(19 * 60)
        client.outbox.edit(HERE, first, RETIRED)
        await asyncio.sleep(10)
        client.outbox.edit(HERE, second, OutgoingMessage("soon"), within=5)
        assert client.outbox.is_quiet(HERE)
        assert await seconds_to_post(client) == pytest.approx(fake.latency)
        await asyncio.sleep(19 * 60)
        assert edited(fake) == ["over"]
        assert fake.limits.refused == 1


@in_virtual_time
async def test_a_slow_edit_holds_up_no_post_and_is_not_overtaken_by_a_later_edit():
    async with connected() as (fake, client):
        message = await posted(client)
        fake.edit_delays.append(10)
        client.outbox.edit(HERE, message, OutgoingMessage("slow"))
        await asyncio.sleep(1)
        client.outbox.edit(HERE, message, OutgoingMessage("prompt"))
        assert await seconds_to_post(client) == pytest.approx(fake.latency)
        await asyncio.sleep(20)
        assert edited(fake) == ["slow", "prompt"]


@pytest.mark.parametrize("posts_before", [0, 1, 2])
@in_virtual_time
async def test_edits_leave_room_in_the_channels_window_for_three_posts(posts_before):
    async with connected() as (fake, client):
        messages = [await posted(client) for _ in range(6)]
        await asyncio.sleep(10)
        for _ in range(posts_before):
            await posted(client)
        for message in messages:
            client.outbox.edit(HERE, message, RETIRED)
        await asyncio.sleep(1)
        assert [await seconds_to_post(client) for _ in range(3)] == pytest.approx([fake.latency] * 3)
        await asyncio.sleep(30)
        assert edited(fake) == ["over"] * 6
        assert fake.limits.refused == 0


@in_virtual_time
async def test_edits_take_none_of_the_global_limit_while_posts_want_it():
    async with connected(channels=range(100, 131), requests_per_second=10) as (fake, client):
        message = await posted(client)
        posts = asyncio.gather(*(posted(client, channel) for channel in range(101, 131)))
        await asyncio.sleep(0.5)
        client.outbox.edit(HERE, message, RETIRED)
        await posts
        assert edited(fake) == []
        await asyncio.sleep(5)
        assert edited(fake) == ["over"]


@in_virtual_time
async def test_an_edit_that_waited_too_long_was_replaced_or_was_cancelled_is_never_sent():
    async with connected() as (fake, client):
        late, replaced, cancelled, urgent = [await posted(client) for _ in range(4)]
        client.outbox.edit(HERE, late, OutgoingMessage("late"), within=2)
        client.outbox.edit(HERE, replaced, RETIRED)
        client.outbox.edit(HERE, cancelled, OutgoingMessage("untrue"))
        await asyncio.sleep(1)
        client.outbox.edit(HERE, replaced, OutgoingMessage("latest"), text_only=True)
        client.outbox.edit(HERE, urgent, OutgoingMessage("urgent"), within=10)
        client.outbox.cancel_edit(HERE, cancelled)
        await asyncio.sleep(30)
        assert edited(fake) == ["urgent", "latest"]
        assert list(fake.versions[replaced].buttons) == ["Keypad"]


@in_virtual_time
async def test_an_edit_outlasts_an_outage_and_a_missing_message(caplog):
    async with connected() as (fake, client):
        message = await posted(client)
        async with fake.api_outage():
            client.outbox.edit(HERE, message + 1, OutgoingMessage("deleted"))
            client.outbox.edit(HERE, message, RETIRED)
            await asyncio.sleep(60)
        await asyncio.sleep(20)
        assert edited(fake) == ["over"]
        assert len(fake.requests) < 20
        assert caplog.records == []
        assert client.outbox._edits == {}
