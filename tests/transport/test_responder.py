"""Replies to interactions, through real discord.py."""

import asyncio
import logging

import pytest

from bot.engine.active_game import OutageError, UnreachableError
from bot.transport.post import Attachment, Button, Modal, OutgoingMessage
from tests.support.loopback.virtual import HERE, connected, deadline, in_virtual_time

ANN = 7
MESSAGE, THINKING = 4, 5
FORM = Modal("said", "Title", "Label", "8*3", 100)


async def slash(fake, client, **options):
    return await fake.slash(ANN, HERE, "play", **options), await client.responders.get()


@in_virtual_time
async def test_a_first_response_does_not_wait_for_the_global_limit():
    async with connected() as (fake, client):
        client.outbox.requests.pacer.hold(60)
        interaction, responder = await slash(fake, client)
        receipt = await responder.reply(OutgoingMessage("<@7> <@8>", mentions=(ANN,)), ephemeral=False)
        await asyncio.sleep(5)
        (reply,) = interaction.replies
        assert receipt == (reply.id, pytest.approx(interaction.at + 0.1, abs=0.01), False)
        assert (reply.body["allowed_mentions"], len(fake.requests)) == ({"parse": [], "users": [ANN]}, 1)


@pytest.mark.parametrize("private", [True, False])
@pytest.mark.parametrize("lag", [0, 2])
@in_virtual_time
async def test_a_slow_reply_is_acknowledged_in_time(private, lag):
    async with connected() as (fake, client):
        fake.gateway_lag = lag
        interaction, responder = await slash(fake, client)
        await asyncio.sleep(10)
        receipt = await responder.reply(OutgoingMessage("at last"), ephemeral=private)
        (post,) = fake.posts
        assert (interaction.response["type"], post.private) == (THINKING, private)
        assert receipt == (post.id, pytest.approx(post.at, abs=0.2), False)
        assert [method for method, path in fake.requests if "webhooks" in path] == ["PATCH" if private else "DELETE"]
        with pytest.raises(UnreachableError):
            await responder.ask(FORM)


@pytest.mark.parametrize("offset", [-30, 30])
@in_virtual_time
async def test_a_deadline_written_by_a_wrong_clock_is_corrected(offset):
    async with connected(clock_offset=offset) as (fake, client):
        _, responder = await slash(fake, client)
        receipt = await responder.reply(deadline, ephemeral=True)
        await asyncio.sleep(1)
        assert [(edit.id, float(edit.text)) for edit in fake.edits] == [receipt[:2]]


@in_virtual_time
async def test_an_expired_interaction_logs_no_fault_and_is_answered_only_in_public(caplog):
    async with connected() as (fake, client):
        fake.gateway_lag = 4
        _, responder = await slash(fake, client)
        with pytest.raises(UnreachableError):
            await responder.reply(OutgoingMessage("secret"), ephemeral=True)
        await responder.reply(OutgoingMessage("news"), ephemeral=False)
        assert [post.text for post in fake.posts] == ["news"]
        assert [record for record in caplog.records if record.levelno >= logging.WARNING and record.exc_info] == []


@in_virtual_time
async def test_a_form_and_a_replacement():
    async with connected() as (fake, client):
        await client.outbox.post(HERE, OutgoingMessage("Sure?", [Button("Yes", "yes")]))
        opened = await fake.press(ANN, fake.posts[0], "Yes")
        await (await client.responders.get()).ask(FORM)
        await fake.submit(ANN, opened, "24")
        responder = await client.responders.get()
        await responder.replace(OutgoingMessage("Done"))
        await responder.replace(OutgoingMessage("Again"))
        edits = [(edit.id, edit.text, edit.buttons) for edit in fake.edits]
        assert edits == [(fake.posts[0].id, "Done", {}), (fake.posts[0].id, "Again", {})]


@in_virtual_time
async def test_a_passing_fault_and_a_refused_file_cost_no_reply():
    async with connected() as (fake, client):
        interaction, responder = await slash(fake, client)
        fake.down, fake.upload_limit = True, 1
        asyncio.get_running_loop().call_later(0.2, setattr, fake, "down", False)
        await responder.reply(OutgoingMessage("hand", files=[Attachment("hand.png", b"big")]), ephemeral=True)
        assert (interaction.response["type"], interaction.replies[0].text) == (MESSAGE, "hand")


@in_virtual_time
async def test_a_reply_that_cannot_get_through_is_told_from_a_refused_one():
    async with connected() as (fake, client):
        _, responder = await slash(fake, client)
        fake.down = True
        with pytest.raises(OutageError):
            await responder.reply(OutgoingMessage("hand"), ephemeral=True)


@in_virtual_time
async def test_a_file_from_disk_is_not_raced_against_the_three_seconds(tmp_path):
    async with connected() as (fake, client):
        (tmp_path / "all.csv").write_bytes(b"1,2,3")
        interaction, responder = await slash(fake, client)
        await responder.reply(
            OutgoingMessage("all", files=[Attachment("all.csv", tmp_path / "all.csv")]), ephemeral=True
        )
        assert (interaction.response["type"], interaction.replies[0].body["files"]) == (THINKING, {"all.csv": b"1,2,3"})


@in_virtual_time
async def test_a_reply_is_not_lost_to_an_acknowledgement_that_got_through_unseen():
    async with connected() as (fake, client):
        interaction, responder = await slash(fake, client)
        interaction.response = {"type": THINKING}
        await responder.reply(OutgoingMessage("hand"), ephemeral=True)
        assert [reply.text for reply in interaction.replies] == ["hand"]


TAKEN = "502 after taking it"


async def pressed(fake, client, *, on_ephemeral=False):
    """A message with a button, a press of it, and the responder to that."""
    _, responder = await slash(fake, client)
    await responder.reply(OutgoingMessage("Play?", [Button("Play", "play")]), ephemeral=on_ephemeral)
    post = fake.posts[-1]
    return post, await fake.press(ANN, post, "Play"), await client.responders.get()


def standing(fake, *, private):
    return [message.text for message in fake.versions.values() if message.private == private]


@pytest.mark.parametrize("can_ask", [True, False])
@in_virtual_time
async def test_a_private_hand_is_never_written_over_a_post_whose_press_was_deferred_unseen(can_ask):
    async with connected() as (fake, client):
        _, _, responder = await pressed(fake, client)
        fake.callback_faults.extend([TAKEN, 502, 502, 502])
        await responder.acknowledge()
        if not can_ask:  # the API fails just as it is asked which response it took
            asyncio.get_running_loop().call_later(0.5, setattr, fake, "down", True)
            asyncio.get_running_loop().call_later(0.6, setattr, fake, "down", False)
        for text in ("first hand", "second hand"):
            await responder.show_privately(OutgoingMessage(text), in_place=False)
        assert standing(fake, private=False) == ["Play?"]
        assert standing(fake, private=True) == ["second hand"]


@pytest.mark.parametrize("faults", [[], [TAKEN], [TAKEN, 502, 502, 502]])
@in_virtual_time
async def test_a_public_reply_is_posted_once_and_never_written_over_by_a_keypad(faults):
    async with connected() as (fake, client):
        _, press, responder = await pressed(fake, client, on_ephemeral=True)
        fake.callback_faults.extend(faults)
        receipt = await responder.reply(OutgoingMessage("news"), ephemeral=False)
        await responder.show_privately(OutgoingMessage("hand"), in_place=True)
        await responder.dismiss()
        assert receipt.message_id == press.replies[0].id
        assert standing(fake, private=False) == ["news"]
        assert [reply.text for reply in press.replies] == ["news", "hand"]


@pytest.mark.parametrize("in_place", [True, False])
@in_virtual_time
async def test_a_private_hand_that_got_through_unseen_is_not_shown_twice(in_place):
    async with connected() as (fake, client):
        _, _, responder = await pressed(fake, client, on_ephemeral=in_place)
        fake.callback_faults.append(TAKEN)
        for text in ("first hand", "second hand"):
            await responder.show_privately(OutgoingMessage(text), in_place=in_place)
            assert standing(fake, private=True) == [text]


@pytest.mark.parametrize(("slept", "is_twin"), [(0, True), (7200, False)])
@in_virtual_time
async def test_an_unknown_interaction_points_to_a_duplicate_bot_unless_the_computer_slept_on_it(caplog, slept, is_twin):
    async with connected() as (fake, client):
        interaction, responder = await slash(fake, client)
        interaction.at -= 4  # so that Discord calls it unknown
        fake.slept = slept
        await responder.acknowledge()
        assert ("Another program" in caplog.text) == is_twin


@in_virtual_time
async def test_a_slow_public_reply_comes_by_the_token_where_the_bot_may_not_post():
    async with connected() as (fake, client):
        await fake.permit(send_messages=False)
        interaction, responder = await slash(fake, client)
        await asyncio.sleep(10)
        receipt = await responder.reply(OutgoingMessage("news"), ephemeral=False)
        await responder.show_privately(OutgoingMessage("hand"), in_place=False)
        assert receipt.message_id == interaction.replies[0].id
        assert (standing(fake, private=False), standing(fake, private=True)) == (["news"], ["hand"])


@pytest.mark.parametrize("is_ignored", [False, True])
@in_virtual_time
async def test_a_modal_that_a_slash_command_opened_is_deferred_with_thinking(is_ignored):
    async with connected() as (fake, client):
        opened, responder = await slash(fake, client)
        await responder.ask(FORM)
        submitted = await fake.submit(ANN, opened, "24")
        responder = await client.responders.get()
        await asyncio.sleep(10)
        await (responder.ignore() if is_ignored else responder.reply(OutgoingMessage("at last"), ephemeral=True))
        assert (submitted.response["type"], submitted.thinking) == (THINKING, False)
        assert standing(fake, private=True) == ([] if is_ignored else ["at last"])
