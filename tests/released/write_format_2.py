"""How format_2.sqlite3 and format_2.json were written. It runs only in a checkout of 38e7f27:

PYTHONPATH=. python PATH/TO/write_format_2.py FOLDER
"""

from bot.chat import throttle
from writing import write

from game import solve
from game.play import dealer
from tests.chat.test_challenge import attempt, offer
from tests.chat.test_daily import reveal, solve_daily
from tests.playing import right, wrong


async def play(club):
    ann, bob, cy, boss, ming = club.ann, club.bob, club.cy, club.boss, club.join("小明")
    races, hunts = (club.guild.create_text_channel(name) for name in ("races", "hunts"))
    for change in ("lives 4", "seconds 90", "timezone EST", "pictures off", "daily #games"):
        await club.say(boss, f"!settings {change}")
    for member, score in ((ann, 3), (ming, 5), (bob, 0)):
        await club.game(member, score)
    await club.say(ming, "!race 1")
    await club.say(bob, wrong(club.hand()))
    await club.win(ming)
    await solve_daily(club, ann)
    await solve_daily(club, ming, 12)
    closed = await offer(club, "2")
    await attempt(club, bob, closed, "ss")
    await attempt(club, cy, closed, "rh")
    await ann.click(closed, label="Close")
    for text in ("!play easy", "skip", "stop"):
        await club.say(cy, text)

    await club.wait(24 * 3600)
    await solve_daily(club, ming, 20)
    challenge = await offer(club, "3 3d")
    await attempt(club, cy, challenge, "rsr")
    await attempt(club, bob, challenge, "r")
    ask = await offer(club, "choose 7d", boss)
    homework = (await club.fill(boss, ask, "3 8 Q K\n1 5 5 5", "Choose the hands")).response.message
    await attempt(club, ming, homework, "s")
    duel = await offer(club, f"1 {bob.mention}")
    await attempt(club, ann, duel, "r", seconds=7)
    await reveal(club, ann)

    for command in ("!settings", "!settings fractions", "!season", "!unrank 小明", "!forgetme", "!stats"):
        await club.say(boss, command)
    await club.say(ann, "!stats")
    await club.say(ann, "!play")
    await club.win(ann, 2)
    await club.say(ann, wrong(club.hand()))
    await club.say(ann, "!hint")
    await club.say(bob, "!review")
    await club.win(bob)
    await club.say(cy, "!practice")
    await club.win(cy)
    first = next(solve(club.hand())[0].steps())
    await club.say(cy, f"{first.operands[0].value}{first.sign}{first.operands[1].value}={first.value}")
    await club.say(cy, "!race 3", races)
    await club.win(ming, channel=races)
    await club.say(bob, wrong(club.hand(races)), races)
    await club.say(cy, "!hunt", hunts)
    await club.say(ming, right(club.hand(hunts)), hunts)
    await club.say(boss, "!settings prefix ?")
    private = [message for member in (ann, bob, ming) for message in club.channel.history(viewer=member)]
    return [*private, *races.history(), *hunts.history()]


throttle.BURST = 100
write(2, play, dealer.every_hand)
