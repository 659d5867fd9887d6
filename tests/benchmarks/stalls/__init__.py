"""How long anything that one person can do holds up the event loop, and so everyone else."""

import sys
from contextlib import asynccontextmanager
from dataclasses import replace

from discord import AppCommandOptionType as OptionType

from bot.views.buttons import MOVES
from tests.benchmarks.load import running
from tests.benchmarks.records import REGULAR
from tests.benchmarks.stalls.sizes import (
    CLASSROOM,
    CROWD,
    HERE,
    HOMEWORK_ID,
    PUPILS,
    TEACHER,
    open_games,
    store_records,
)
from tests.benchmarks.stalls.texts import LONGEST_MESSAGE, LONGEST_OPTION, worst_texts
from tests.benchmarks.stalls.visitor import Visitor
from tests.support.commands import BUTTONS, COMMANDS, options_of
from tests.support.loopback.fake_discord import User
from tests.support.playing import hand_in, right, wrong

AIM_SECONDS = 0.05
_OPPONENT = PUPILS[-2]
_CHANGE_THE_SERVER = ("settings", "unrank", "season", "forgetme")  # so they come last
_GAMES = ("!play", "!play five", "!practice", "!practice five hard", "!practice 5 7 10 J K", "!race", "!hunt")
_COSTLY_OPTIONS = ("hands", "length", "level", "five", "target")
_OFFER = {"Play": f"challenge:{HOMEWORK_ID}", "Manage": f"report:{HOMEWORK_ID}"}
_SHOWN = 12


async def stalls(folder):
    """the longest stall of the event loop, over every command, option and button, with the worst texts and sizes"""
    await store_records(folder)
    async with running(folder, "tests.benchmarks.watched", DAILY_BACKUPS="0", PICTURES="on") as bot:
        bot.discord.managers |= {REGULAR, TEACHER}
        await open_games(bot.discord)
        with (folder / "waits.txt").open() as waits:
            visitor = Visitor(bot.discord, waits, REGULAR, HERE)
            await visitor.wait_until_idle()
            await try_everything(visitor)
        errors = bot.log.count("Traceback")
    ranked = sorted(visitor.stalls.items(), key=lambda item: item[1], reverse=True)
    over = sum(seconds > AIM_SECONDS for _, (seconds, _) in ranked)
    print(f"  {visitor.actions:,} actions of {len(ranked)} kinds, {over} of them over the aim. The longest:")
    for name, (seconds, given) in ranked[: max(over, _SHOWN)]:
        print(f"  {seconds * 1000:4.0f} ms  {name}, given {given}")
    untried = [name for name in BUTTONS if f"button {name}" not in visitor.stalls]
    if untried or errors:
        sys.exit(f"  The figure is incomplete. Errors logged: {errors}. Buttons never pressed: {untried}")


async def try_everything(visitor):
    for command in COMMANDS.values():
        if command.name not in _CHANGE_THE_SERVER:
            await try_command(visitor, command)
    for game in _GAMES:
        await try_game(visitor, game)
    await try_duel(visitor)
    await try_homework(visitor)
    for name in _CHANGE_THE_SERVER:
        await try_command(visitor, COMMANDS[name])


async def try_command(visitor, command):
    """Typed with each text, and as a slash command with each value of each option, and with the costliest deal."""
    pressed = set()
    for text in ["", *worst_texts(LONGEST_MESSAGE - len(f"!{command.name} "))]:
        async with _in_passing(visitor, pressed):
            await visitor.say(f"!{command.name}", f"!{command.name} {text}".strip())
    required = {option.name: _values(option)[-1] for option in options_of(command) if option.required}
    each = [{option.name: value} for option in options_of(command) for value in _values(option)]
    costliest = {option.name: _values(option)[-1] for option in options_of(command) if option.name in _COSTLY_OPTIONS}
    for options in [*each, costliest]:
        async with _in_passing(visitor, pressed):
            await visitor.slash(command.name, **required | options)
    for option in (option for option in options_of(command) if option.autocomplete):
        for options in each:
            await visitor.slash(command.name, focused=option.name, **{option.name: ""} | options)


def _values(option):
    if option.type is OptionType.boolean:
        return [True]
    if option.type is OptionType.user:
        return [User(_OPPONENT)]
    if option.max_value:
        return [option.min_value, option.max_value]
    return [choice.value for choice in option.choices] or worst_texts(LONGEST_OPTION)


@asynccontextmanager
async def _in_passing(visitor, pressed):
    """Afterwards, explore, and then end any game or challenge that was opened, which would be in the next one's way."""
    fake, before = visitor.fake, len(visitor.fake.posts)
    async with visitor.exploring(pressed):
        yield
    opened = [post for post in fake.posts[before:] if post.body.get("components")]
    if opened:
        await visitor.slash("stop")
    for _ in (post for post in opened if "Manage" in post.buttons):
        await visitor.slash("challenge", action="close")
        for label in ("1", "Close it now"):  # if several are open, it asks which
            if label in fake.posts[-1].buttons:
                await visitor.press(fake.posts[-1], label)


async def try_game(visitor, game):
    """Each text as a message and as `/answer`; and then a hint, a right answer and every button."""
    fake = visitor.fake
    await visitor.say(game, game)
    for move in MOVES:  # as from a post that several games share
        await visitor.press(_with_buttons(fake.posts[-1], {"it": f"{move}:mine"}), "it")
    await visitor.say(game, game)
    if game in ("!race", "!hunt"):
        for player in PUPILS[-len(CROWD) :]:
            with visitor.acting_as(player, HERE):
                await visitor.say(f"a message in {game}", wrong(_latest_hand(fake)))
    for text in worst_texts(LONGEST_MESSAGE):
        await visitor.say(f"a message in {game}", text)
        await visitor.slash("answer", answer=text)
        if any("Play again" in post.buttons for post in fake.posts[-2:]):
            await visitor.say(game, game)
    await visitor.slash("stop")
    async with _in_passing(visitor, set()):
        await visitor.say(game, game)
        await visitor.slash("hint")
        await visitor.say(f"a message in {game}", right(_latest_hand(fake)))


def _with_buttons(post, ids):
    buttons = [{"label": label, "custom_id": custom_id} for label, custom_id in ids.items()]
    return replace(post, body={"components": [{"components": buttons}]})


def _latest_hand(fake):
    return next(hand for post in reversed(fake.posts) if (hand := hand_in(post.text)))


async def try_duel(visitor):
    """The opponent declines one, and begins another, which can then be resigned."""
    for label in ("Decline", "Play"):
        async with _in_passing(visitor, set()):
            await visitor.slash("duel", opponent=User(_OPPONENT))
            with visitor.acting_as(_OPPONENT, HERE):
                await visitor.press(visitor.fake.posts[-1], label)
            await visitor.say("!duel", "!duel close")


async def try_homework(visitor):
    """The stored homework has no post, so another post is given its buttons."""
    with visitor.acting_as(TEACHER, CLASSROOM):
        await visitor.slash("help")
    offer = _with_buttons(visitor.fake.posts[-1], _OFFER)
    for user, label in [(PUPILS[-1], "Play"), (PUPILS[0], "Play"), (TEACHER, "Manage"), (PUPILS[1], "Play")]:
        with visitor.acting_as(user, CLASSROOM):
            async with visitor.exploring(set()):
                await visitor.press(offer, label)
    with visitor.acting_as(TEACHER, CLASSROOM):
        await visitor.press(offer, "Manage")  # now that it is closed
