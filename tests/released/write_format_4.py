"""How format_4.sqlite3 and format_4.json were written. It runs only in a checkout of 8eb4489:

PYTHONPATH=. python PATH/TO/write_format_4.py FOLDER
"""

from bot.chat import throttle
from writing import write

from game import solve
from game.play import dealer
from tests.chat.test_daily import reveal, solve_daily
from tests.support.challenges import attempt, close, forget, offer, set_again
from tests.support.club import labels
from tests.support.playing import right, wrong


async def set_challenges(club, pupils, ming, maths, zoe):
    ann, bob, cy, boss = club.ann, club.bob, club.cy, club.boss
    pia, quin, ravi, sam = (club.join(name, roles=[pupils]) for name in ("Pia", "Quin", "Ravi", "Sam"))

    # The close cuts off Pia, Quin and Ravi. In a copy for named pupils, Quin finishes, Ravi goes on and Sam is absent.
    first = await offer(club, f'3 7d "Week 1" {pupils.mention}', boss)
    for pupil, moves in ((ming, "rsr"), (pia, "r"), (quin, "h"), (ravi, "r")):
        await attempt(club, pupil, first, moves)
    await close(boss, first)
    await set_again(boss, first, text="14d", user=[quin, ravi, sam])
    copy = club.last
    await attempt(club, quin, copy, "rr")
    await attempt(club, ravi, copy, "s")

    # This stays open, beside a copy for a role in another channel. Zoe is forgotten later.
    second = await offer(club, f'2 3d "Week 2" {ann.mention} {bob.mention} {zoe.mention}', boss)
    for pupil, moves in ((ann, "rs"), (bob, "r"), (zoe, "rr")):
        await attempt(club, pupil, second, moves)
    await set_again(boss, second, text="7d", role=[pupils], channel=[maths])
    copy = club.posts(maths)[-1]
    await attempt(club, ming, copy, "rr")
    await attempt(club, pia, copy, "s")

    # A manager's copy of a pupil's homework. Ravi is cut off in the original, and finishes in the copy.
    quiz = await offer(club, '2 3d "Quiz"', cy)
    await attempt(club, bob, quiz, "rr")
    await attempt(club, ravi, quiz, "r")
    await close(cy, quiz)
    await set_again(boss, quiz, text="7d", user=[pia, ravi, sam])
    copy = club.last
    await attempt(club, ravi, copy, "r")
    await attempt(club, pia, copy, "h")

    # A copy of another kind: a challenge for everyone becomes homework when it is set again for a role.
    public = await offer(club, "2 3d", ann)
    await attempt(club, cy, public, "rs")
    await set_again(ann, public, text="7d", role=[pupils])
    copy = club.last
    await attempt(club, quin, copy, "sr")
    await attempt(club, sam, copy, "r")

    await club.say(ann, f"!duel {cy.mention} 1")
    duel = club.last
    await attempt(club, ann, duel, "r")
    await attempt(club, cy, duel, "s")
    await club.say(ann, f"!duel {bob.mention} 1")
    await attempt(club, ann, club.last, "r", seconds=7)


async def play(club):
    pupils = club.guild.create_role("Class")
    ann, bob, cy, boss, ming = club.ann, club.bob, club.cy, club.boss, club.join("小明", roles=[pupils])
    races, hunts, maths = (club.guild.create_text_channel(name) for name in ("races", "hunts", "maths"))
    zoe = club.join("Zoe")
    for change in ("lives 4", "seconds 90", "pictures off", "daily #games"):
        await club.say(boss, f"!settings {change}")
    for member, score in ((ann, 3), (ming, 5), (zoe, 1)):
        await club.game(member, score)
    await club.say(boss, "!season")  # on a Thursday
    await boss.click(club.last, label=labels(club.last)[0])
    for member, score in ((ann, 4), (bob, 2)):
        await club.game(member, score)
    await solve_daily(club, ming, 20)
    await set_challenges(club, pupils, ming, maths, zoe)
    await forget(club, zoe)
    await reveal(club, ann)

    await club.say(ann, "!play")
    await club.win(ann, 26)
    await club.say(ann, wrong(club.hand()))
    first = next(solve(club.hand())[0].steps())
    await club.say(ann, f"{first.operands[0].value}{first.sign}{first.operands[1].value}={first.value}")
    await club.say(ann, "!hint")
    await club.say(bob, "!play")
    await club.say(cy, "!practice")
    await club.win(cy)
    await club.say(cy, "!skip")
    await ming.slash(club.channel, "review")
    await club.say(cy, "!race 3", races)
    await club.win(ming, channel=races)
    await club.say(bob, wrong(club.hand(races)), races)
    await club.say(cy, "!hunt", hunts)
    await club.say(ming, right(club.hand(hunts)), hunts)
    await club.say(boss, "!settings prefix ?")
    print("guild", club.guild.id, "at", club.env.backend.clock.now())
    return [*club.channel.history(), *races.history(), *hunts.history(), *maths.history()]


throttle.BURST = 100
write(4, play, dealer.every_hand)
