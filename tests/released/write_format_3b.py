"""How format_3b.sqlite3 and format_3b.json were written. It runs only in a checkout of 116ac85, which kept format 3:

PYTHONPATH=. python PATH/TO/write_format_3b.py FOLDER
"""

from bot.chat import throttle
from writing import write

from game import solve
from game.play import dealer
from tests.chat.test_challenge import attempt, offer, press
from tests.chat.test_daily import reveal, solve_daily
from tests.chat.test_term import set_again
from tests.playing import right, wrong


async def play(club):
    pupils = club.guild.create_role("Class")
    ann, bob, cy, boss, ming = club.ann, club.bob, club.cy, club.boss, club.join("小明", roles=[pupils])
    races, hunts = (club.guild.create_text_channel(name) for name in ("races", "hunts"))
    for change in ("lives 4", "seconds 90", "pictures off"):
        await club.say(boss, f"!settings {change}")
    for member, score in ((ann, 3), (ming, 5)):
        await club.game(member, score)
    await solve_daily(club, ming, 20)

    homework = await offer(club, f'2 7d "Week 5" {ann.mention} {bob.mention} {ming.mention}', boss)
    await attempt(club, ann, homework, "rs")
    await attempt(club, ming, homework, "s")
    await set_again(boss, homework, text="14d", user=[bob])
    await attempt(club, bob, club.last, "r")
    await club.say(ann, f"!duel {cy.mention} 2")
    duel = club.last
    await attempt(club, ann, duel, "r")
    await attempt(club, cy, duel, "r")
    await cy.click((await press(cy, duel, "Resign")).response.message, label="Resign")
    await club.say(ann, f"!duel {bob.mention} 1")
    await attempt(club, ann, club.last, "r", seconds=7)
    await reveal(club, ann)

    for command in ("!help", "!settings", "!settings fractions", "!season", "!unrank 小明", "!forgetme", "!top"):
        await club.say(boss, command)
    await club.say(ann, "!play")
    await club.win(ann, 26)
    await club.say(ann, wrong(club.hand()))
    first = next(solve(club.hand())[0].steps())
    await club.say(ann, f"{first.operands[0].value}{first.sign}{first.operands[1].value}={first.value}")
    await club.say(ann, "!hint")
    await club.say(bob, "!play")
    await club.say(cy, "!practice")
    await club.win(cy)
    await club.keypad(cy)
    await club.say(cy, "!race 3", races)
    await club.win(ming, channel=races)
    await club.say(cy, "!hunt", hunts)
    await club.say(ming, right(club.hand(hunts)), hunts)
    await club.say(boss, "!settings prefix ?")
    private = [message for member in (ann, bob, cy, boss, ming) for message in club.channel.history(viewer=member)]
    return [*private, *races.history(), *hunts.history()]


throttle.BURST = 100
write("3b", play, dealer.every_hand)
