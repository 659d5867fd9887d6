"""How format_1.sqlite3 and format_1.json were written. It runs only in a checkout of ac6dd87:

PYTHONPATH=. python PATH/TO/write_format_1.py FOLDER
"""

from writing import write

from game import dealer, solve
from tests.playing import hand_in, right, wrong


async def play(club):
    ann, bob, cy, boss, ming = club.ann, club.bob, club.cy, club.boss, club.join("小明")
    races, hunts = (club.guild.create_text_channel(name) for name in ("races", "hunts"))
    for change in ("lives 4", "seconds 90", "timezone Shanghai", "highest 10", "fractions off", "pictures off"):
        await club.say(boss, f"!settings {change}")
    await club.say(boss, "!settings channels #games #races #hunts")
    await club.say(boss, "!settings daily #games")
    await club.say(boss, "!settings language en")
    for member, score, options in ((ann, 3, ""), (ming, 5, ""), (bob, 0, ""), (cy, 1, "easy")):
        await club.game(member, score, options)
    for command in ("!practice", "!race 2", "!hunt"):
        await club.say(cy, command)
        await club.wait(7)
        await club.win(cy)
        await club.say(cy, "!stop")
    for command in ("!settings", "!season", "!forgetme"):
        await club.say(boss, command)
    for member, finishes in ((ming, True), (ann, False)):
        await club.say(member, "!daily")
        shown = (await member.click(club.last, label="Show my hand")).response.message
        await club.wait(12)
        if finishes:
            await club.fill(member, shown, right(hand_in(shown.content)))

    await club.say(ann, "!play")
    await club.win(ann, 2)
    await club.say(ann, wrong(club.hand()))
    await club.say(ann, "!hint")
    await club.say(bob, "!practice hard")
    await club.win(bob)
    await club.say(cy, "!race 3", races)
    await club.win(ming, channel=races)
    await club.say(bob, wrong(club.hand(races)), races)
    await club.say(cy, "!hunt", hunts)
    steps = solve(club.hand(hunts))[0].steps()
    await club.say(
        ming, ", ".join(f"{s.operands[0].value}{s.sign}{s.operands[1].value}={s.value}" for s in steps), hunts
    )
    await club.say(boss, "!settings prefix ?")
    return [shown, *(post for channel in (club.channel, races, hunts) for post in club.posts(channel))]


write(1, play, dealer._hands)
