import re
from dataclasses import replace

import pytest

from bot.place import Place
from game import difficulty, judge
from game.play.dealer import Deck
from game.play.records import Played, Result
from game.play.rules import Mode, rules_for
from game.play.state import Player
from game.play.turns import start
from game.solving.techniques import Technique, technique
from tests.support.challenges import DAY, attempt, forget, offer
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


async def test_review_replays_misses_oldest_first_until_each_is_solved_unaided_on_two_days(fewer_checks, club):
    assert "Nothing from your public games" in await club.say(club.ann, "!review")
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
    assert "3 hands come back for one more try, the first <t:" in club.last.content
    assert "Nothing from your public games" in await club.say(club.ann, "!review")
    await club.wait(DAY + 60)
    assert "hand 1 of 3" in await club.say(club.ann, "!review")
    await club.win(club.ann, 2)
    assert "1 hand is left" in await club.say(club.ann, "skip")
    assert await club.store.hands.due(club.ann.id, 0, with_private=True) == (1, 0, 0)


async def test_a_reviewed_or_hinted_hand_is_neither_unaided_nor_the_hardest_solved(club):
    await club.say(club.ann, "!play")
    for text in ("skip", "stop", "!review"):
        await club.say(club.ann, text)
    await club.win(club.ann)
    await club.say(club.ann, "!play")
    await club.say(club.ann, "hint")
    await club.win(club.ann)
    sheet = said(await club.ann.slash(club.channel, "stats"))
    assert "Hardest hand" not in sheet
    assert sum(int(solved) for solved in re.findall(r"(\d+)/\d+", sheet)) == 0


def said(result):
    """All the text of an interaction's replies, which must be private."""
    replies = [result.response, *result.followups]
    assert all(reply.ephemeral for reply in replies)
    return "\n".join(reply.content for reply in replies)


async def store_hands(club, seconds, hand=(1, 2, 3, 4), result=Result.SOLVED, scope_id=None, challenge=None):
    """Store a finished practice of Ann's, in which one hand took each of these times."""
    ann, now = Player(club.ann.id, "Ann"), club.env.now().timestamp()
    place = Place(scope_id or club.guild.id, club.channel.id, "Club #games", "en", True, challenge)
    match = replace(start(rules_for(Mode.PRACTICE, Deck()), ann, 1, 0), over=True)
    hands = tuple(Played(ann, 1, hand, 24, result, each) for each in seconds)
    await club.store.matches.save(str(club.env.bot.engine.rng.random()), place, match, hands, now)


async def test_progress_shows_weaknesses_only_to_their_player_with_a_way_to_practise(club):
    await store_hands(club, [9] * 10)
    await store_hands(club, [200] * 5, (3, 3, 8, 8), Result.SKIPPED)
    public = await club.say(club.ann, "!stats")
    assert "Fractions" not in public + (await club.bob.slash(club.channel, "stats", player=club.ann)).response.content
    button = club.posts()[-2]
    own = said(await club.ann.click(button, label="My progress"))
    for line in ("Play **5** more", "A factor pair · **10/10**", "Fractions · **0/5**", "gain: **Fractions**"):
        assert line in own
    assert "Most to gain" not in said(await club.bob.click(button, label="My progress"))
    shown = await club.ann.slash(club.channel, "stats")
    assert own in said(shown)
    assert labels(shown.followups[-1].message) == ["Practise: Fractions", "Review my misses"]


async def test_progress_leads_with_a_chart_of_hands_from_every_server_until_its_player_is_forgotten(club):
    await club.store.servers.change(club.guild.id, "pictures", True)
    await store_hands(club, [20, 24] * 25, scope_id=5)
    await store_hands(club, [10, 12] * 25)
    shown = await club.ann.slash(club.channel, "stats")
    assert "**2.0×** as quick as at first" in private(shown)
    (picture,) = shown.response.message.attachments
    assert "over 100 hands" in picture.description
    await forget(club, club.ann)
    assert "Play **20** more" in said(await club.ann.slash(club.channel, "stats"))


async def practise(club, seconds):
    await club.say(club.ann, "!practice easy")
    for each in seconds:
        await club.wait(each)
        await club.win(club.ann)
    return await club.say(club.ann, "stop")


async def test_an_ending_tells_of_a_real_gain_on_earlier_public_games_alone(club):
    await store_hands(club, [90] * 30, challenge="homework")
    await store_hands(club, [90] * 30, scope_id=club.ann.id)
    assert "⚡" not in await practise(club, [30] * 10)
    assert "⚡" not in await practise(club, [30] * 10)
    assert re.search(r"Solved 13\n…✅{11}\n⚡ \*\*[4-8]\.\d×\*\* as quick", await practise(club, [5] * 13))
    assert "⚡" not in await practise(club, [60] * 10)


async def test_a_practice_hand_that_took_far_longer_comes_back_once_on_a_later_day(fewer_checks, club):
    await practise(club, [5] * 20 + [200])
    assert "1 hand comes back" in said(await club.ann.slash(club.channel, "stats"))
    await club.wait(DAY + 60)
    assert "hand 1 of 1" in await club.say(club.ann, "!review")
    assert "Nothing is left to review" in await club.win(club.ann)


async def test_the_channel_cannot_tell_who_has_misses_from_private_play(club):
    post = await offer(club, '1 1m "Week 1"', club.boss)
    await attempt(club, club.ann, post, "s")
    await attempt(club, club.bob, post, "r")
    await club.wait(120)
    assert await club.say(club.bob, "!review") == await club.say(club.ann, "!review")
    sheet, posts = await club.say(club.cy, "!stats ann"), len(club.posts())
    keypad = (await club.ann.click(club.posts()[-2], label="Review in private")).response.message
    assert "Review, hand 1 of 1" in keypad.content
    assert await club.say(club.cy, "!stats ann") == sheet
    await club.tap(club.ann, keypad, "skip")
    assert await club.say(club.cy, "!stats ann") == sheet
    assert len(club.posts()) == posts + 2


async def test_each_example_of_a_technique_is_one(club):
    for command in ("!help techniques", "！帮助 技巧"):
        examples = re.findall(r"(?m)^-# (.+?) (?:is|就是)", await club.say(club.ann, command))
        verdicts = [judge(text, re.findall(r"\d+", text)) for text in examples]
        assert [(technique(each.expression), each.expression.value) for each in verdicts] == [
            (t, 24) for t in Technique
        ]


async def test_a_miss_in_a_dm_is_private(club):
    for text in ("!practice 3 3 8 8", "skip", "stop"):
        await club.ann.send_dm(text)
    assert "Nothing from your public games" in await club.say(club.ann, "!review")
    assert sorted(hand_in(private(await club.ann.slash(club.channel, "review")))) == [3, 3, 8, 8]


@pytest.mark.parametrize(("later", "told"), [(12, "pace: \\*\\*1[12].*No clear change"), (4, "\\*\\*[23]\\.\\d×")])
async def test_harder_hands_do_not_flatter_a_player_whose_time_goes_on_tapping(club, later, told):
    for seconds in (12, later):
        await club.say(club.ann, "!practice")
        for _ in range(25):
            await club.wait(seconds)
            await club.win(club.ann)
        await club.say(club.ann, "stop")
    progress = said(await club.ann.slash(club.channel, "stats"))
    assert re.search(told, progress, re.DOTALL)
    assert "Most to gain" not in progress
