"""The real process, played on keypads."""

import asyncio
import time
from itertools import cycle, islice
from random import Random
from statistics import median

from game import solve
from tests.benchmarks import crowd, load
from tests.support.loopback.fake_players import seated
from tests.support.playing import hand_in, keys_for


async def shown_after(discord, pressing):
    """Gives the message that the bot's response made or rewrote, and the seconds until Discord had it."""
    interaction = await pressing
    await interaction.responded.wait()
    return discord.versions[int(interaction.message["id"])], discord.now() - interaction.at


async def tapping(folder):
    """100 people tapping out their own games in one channel for a minute, under Discord's limits"""

    async def play(player):
        rng, discord = Random(player.number), player.discord
        await asyncio.sleep(rng.uniform(0, 5))
        post = (await player.ask("!play")).post
        keypad, _ = await shown_after(discord, discord.press(player.number, post, "Keypad"))
        while discord.now() < until:
            hand = hand_in(keypad.text)
            for key in keys_for(hand, solve(hand)[0]):
                await asyncio.sleep(rng.uniform(0.2, 1))
                keypad, wait = await shown_after(discord, discord.tap(player.number, keypad, key))
                waits.append(wait)
            assert "Correct" in keypad.text, keypad.text

    async with crowd.running(folder) as (discord, _):
        waits, until = [], discord.now() + 60
        await asyncio.gather(*map(play, seated(discord, 100, crowd.HERE)))
        print(f"  a tap: {crowd.spread(waits)}, of which 0.10 s is the network; {discord.limits.refused} 429s")


async def taps(folder):
    """200 players tapping as fast as they are answered, beside a bot that only rewrites the message"""

    async def tap_flat_out(discord, player, keypad):
        for key in islice(cycle("0+1*1uu"), each):  # two steps, and back again
            pressing = discord.tap(player, keypad, key) if keypad.private else discord.press(player, keypad, "Keypad")
            await shown_after(discord, pressing)

    each, rates = 49, {"bot": [], "tests.benchmarks.rewriter": []}
    for turn in range(3):
        for module, measured in rates.items():
            async with load.running(folder / f"{module}{turn}", module) as bot:
                discord = bot.discord
                await load.everyone(bot, "!play")
                posts = list(discord.posts)
                keypads = [
                    (await shown_after(discord, discord.press(post.channel, post, "Keypad")))[0] for post in posts
                ]
                began, cpu = time.perf_counter(), load.cpu_seconds(bot)
                await asyncio.gather(*(tap_flat_out(discord, keypad.channel, keypad) for keypad in keypads))
                count = each * len(keypads)
                measured.append(count / (time.perf_counter() - began))
                cpu = (load.cpu_seconds(bot) - cpu) / count * 1e6
                print(f"  {module}: {measured[-1]:.0f} a second, {cpu:.0f} µs of CPU each")
    ours, bare = map(median, rates.values())
    print(f"  medians: {ours:.0f} against {bare:.0f}, a ratio of {ours / bare:.2f}")
