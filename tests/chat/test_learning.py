import re
from dataclasses import replace

from bot.place import Place
from game import difficulty, judge
from game.play.dealer import Deck
from game.play.records import Played, Result
from game.play.rules import Mode, rules_for
from game.play.state import Player
from game.play.turns import start
from game.solving.techniques import Technique, technique
from tests.support.club import labels, private
from tests.support.playing import hand_in, right, wrong


async def test_practice_steps_down_for_a_beginner_and_back_up_and_remembers(club):
    assert len(hand_in(await club.say(club.ann, "!practice"))) == 4
    for _ in range(3):
        assert len(club.hand()) == 4
        await club.wait(60)
        await club.say(club.ann, "skip")
    assert any("Three cards for now" in post.content for post in club.posts())
    await club.say(club.ann, "stop")
    assert len(hand_in(await club.say(club.ann, "!practice"))) == 3
    assert len(hand_in(await club.say(club.bob, "!practice"))) == 4
    await club.say(club.bob, "stop")
    await club.say(club.ann, "!practice")
    for _ in range(25):
        await club.wait(3)
        await club.win(club.ann)
    assert len(club.hand()) == 4


async def test_an_experts_solo_game_makes_practice_hard_but_not_the_next_solo_game(club):
    await club.say(club.ann, "!play")
    for _ in range(20):
        await club.wait(4)
        await club.win(club.ann)
    await club.say(club.ann, "stop")
    assert difficulty(hand_in(await club.say(club.ann, "!practice"))) > 20
    await club.say(club.ann, "stop")
    assert "Easy" in await club.say(club.ann, "!play")


async def test_a_chosen_hand_comes_first_unless_it_is_in_play(club):
    cards = " ".join(map(str, hand_in(await club.say(club.bob, "!play"))))
    assert "being played" in await club.say(club.ann, f"!practice {cards}")
    assert "no solution" in await club.say(club.ann, "!practice 1 1 1 1")
    assert hand_in((await club.ann.slash(club.channel, "practice", hand="4 A A 6")).response.content) == (4, 1, 1, 6)
    for other in ("!practice 1 2 3 4", "!practice hard"):
        assert "already have a game" in await club.say(club.ann, other)
    assert re.search(r"Make \*\*[46] × [46]\*\*.\n-# A factor pair", await club.say(club.ann, "hint"))
    assert re.search(r"Start with \*\*1 . 1 = ", await club.say(club.ann, "hint"))
    assert "-# A factor pair:" in await club.say(club.ann, "skip")


async def test_a_chosen_hand_of_three_cards_is_not_called_a_step_down(club):
    told = await club.say(club.ann, "!practice 4 6 1")
    assert hand_in(told) == (4, 6, 1)
    assert "for now" not in told


async def test_review_replays_misses_oldest_first_until_each_is_solved_unaided(club):
    assert "no hands to review" in await club.say(club.ann, "!review")
    await club.say(club.ann, "!play")
    await club.win(club.ann)
    missed = []
    for moves in (["hint", right], [wrong], ["skip"]):
        missed.append(sorted(hand := club.hand()))
        for move in moves:
            await club.say(club.ann, move(hand) if callable(move) else move)
    await club.say(club.ann, "stop")
    assert labels(club.last) == ["Play again", "Review my misses"]
    assert "Review, hand 1 of 3" in (await club.ann.click(club.last, label="Review my misses")).response.content
    for hand, helped in zip(missed, (False, True, False), strict=True):
        assert sorted(club.hand()) == hand
        if helped:
            await club.say(club.ann, "hint")
        end = await club.win(club.ann)
    assert "Solved 3 of 3" in end
    assert "hand 1 of 1" in await club.say(club.ann, "!review")
    assert sorted(club.hand()) == missed[1]
    await club.win(club.ann)
    assert labels(club.last) == ["Practise"]


async def test_a_reviewed_hand_is_neither_unaided_nor_the_hardest_solved(club):
    await club.say(club.ann, "!play")
    for text in ("skip", "stop", "!review"):
        await club.say(club.ann, text)
    await club.win(club.ann)
    sheet = private(await club.ann.slash(club.channel, "stats"))
    assert "Hardest hand" not in sheet
    assert re.findall(r"\d+/\d+", sheet) == ["0/1"]
    assert "no hands to review" in await club.say(club.ann, "!review")


async def test_stats_show_weaknesses_only_to_their_player_with_a_way_to_practise(club):
    ann, place = Player(club.ann.id, "Ann"), Place(club.guild.id, club.channel.id, "Club #games", "en", True)
    match = replace(start(rules_for(Mode.PRACTICE, Deck()), ann, 1, 0), over=True)
    hands = (Played(ann, 1, (1, 2, 3, 4), 24, Result.SOLVED, 9), Played(ann, 2, (3, 3, 8, 8), 24, Result.SKIPPED, 9))
    for number in range(5):
        await club.store.matches.save(str(number), place, match, hands, 0)
    public = await club.say(club.ann, "!stats")
    assert "5 games" in public
    assert "Fractions" not in public + (await club.bob.slash(club.channel, "stats", player=club.ann)).response.content
    button = club.posts()[-2]
    own = private(await club.ann.click(button, label="My techniques"))
    for line in ("`▰▰▰▰▰` A factor pair · 5/5", "`▱▱▱▱▱` Fractions · 0/5", "**Fractions**. Try `!practice fractions`"):
        assert line in own
    assert "Most to gain" not in private(await club.bob.click(button, label="My techniques"))
    shown = await club.ann.slash(club.channel, "stats")
    whole = private(shown)
    assert own in whole
    assert len(whole.splitlines()) <= 17
    assert [(each.label, each.custom_id) for each in shown.response.message.components[0].children] == [
        ("Practise: Fractions", "again:practice::fractions")
    ]


async def test_each_example_of_a_technique_is_one(club):
    for command in ("!help techniques", "！帮助 技巧"):
        examples = re.findall(r"(?m)^-# (.+?) (?:is|就是)", await club.say(club.ann, command))
        verdicts = [judge(text, re.findall(r"\d+", text)) for text in examples]
        assert [(technique(each.expression), each.expression.value) for each in verdicts] == [
            (t, 24) for t in Technique
        ]
