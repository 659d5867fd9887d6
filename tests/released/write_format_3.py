"""How format_3.sqlite3 and format_3.json were written. It runs only in a checkout of 785ea14:

PYTHONPATH=. python PATH/TO/write_format_3.py FOLDER
"""

from bot.chat import throttle
from writing import write

from game import solve
from game.play import dealer
from tests.chat.test_challenge import attempt, close, offer
from tests.chat.test_daily import reveal, solve_daily
from tests.chat.test_term import set_again
from tests.playing import right, wrong


async def play(club):
    pupils = club.guild.create_role("Class")
    ann, bob, cy, boss, ming = club.ann, club.bob, club.cy, club.boss, club.join("小明", roles=[pupils])
    races, hunts = (club.guild.create_text_channel(name) for name in ("races", "hunts"))
    for change in ("lives 4", "seconds 90", "timezone Kolkata", "pictures off", "daily #games"):
        await club.say(boss, f"!settings {change}")
    for member, score in ((ann, 3), (ming, 5), (bob, 0)):
        await club.game(member, score)
    await club.say(ming, "!race 1")
    await club.say(bob, wrong(club.hand()))
    await club.win(ming)
    closed = await offer(club, '2 "Week 1"', boss)
    await attempt(club, cy, closed, "rh")
    await close(boss, closed)
    await set_again(boss, closed)
    duel = await offer(club, f"1 {cy.mention}")
    await attempt(club, ann, duel, "r")
    await attempt(club, cy, duel, "s")

    await solve_daily(club, ming, 20)
    challenge = await offer(club, "3 3d")
    await attempt(club, cy, challenge, "rsr")
    await attempt(club, bob, challenge, "r")
    ask = await offer(club, f'choose 7d "Week 2: 分数" {pupils.mention}', boss)
    homework = (await club.fill(boss, ask, "3 8 Q K\n1 5 5 5", "Choose the hands")).response.message
    await attempt(club, ming, homework, "s")
    await boss.click(homework, label="Manage")
    await club.say(ann, f"!duel {bob.mention} 1")
    await attempt(club, ann, club.last, "r", seconds=7)
    await reveal(club, ann)

    for command in ("!help", "!settings", "!settings fractions", "!season", "!unrank 小明", "!forgetme", "!top"):
        await club.say(boss, command)
    await club.say(ann, "!stats")
    await club.say(ann, "!play")
    await club.win(ann, 26)
    await club.say(ann, wrong(club.hand()))
    await club.say(ann, "!hint")
    first = next(solve(club.hand())[0].steps())
    await club.say(ann, f"{first.operands[0].value}{first.sign}{first.operands[1].value}={first.value}")
    await club.say(bob, "!play")
    await club.say(cy, "!practice")
    await club.win(cy)
    await club.keypad(cy)
    await club.say(cy, "!race 3", races)
    await club.win(ming, channel=races)
    await club.say(bob, wrong(club.hand(races)), races)
    await club.say(cy, "!hunt", hunts)
    await club.say(ming, right(club.hand(hunts)), hunts)
    await club.say(boss, "!settings prefix ?")
    private = [message for member in (ann, bob, cy, boss, ming) for message in club.channel.history(viewer=member)]
    return [*private, *races.history(), *hunts.history()]


throttle.BURST = 100
write(3, play, dealer.every_hand)
