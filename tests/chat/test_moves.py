"""Every move lands where its player meant it, and nobody is left unheard."""

import pytest

from bot.words import LANGUAGES, Translator, keywords
from game import solve
from game.solving.techniques import Technique, likeliest, technique
from tests.support.club import labels, private, reactions
from tests.support.commands import COMMANDS
from tests.support.playing import hand_in, right, wrong


@pytest.mark.parametrize("move", ["stop", "hint", "skip", "1+2+3+4"])
async def test_nothing_said_before_a_game_began_is_a_move_in_it(club, move):
    await club.say(club.ann, "!play")
    await club.wait(10)
    await club.say(club.bob, move)
    await club.wait(10)
    await club.say(club.bob, "!play")
    club.env.bot.gateway._deliver(next(each for each in club.channel.history() if each.content == move))
    await club.wait(45)
    bobs = club.env.bot.engine.registry.find(club.channel.id, club.bob.id).match
    assert (bobs.lives, bobs.hints, bobs.hand.number) == (3, 3, 1)


async def test_an_answer_to_the_hand_before_is_always_free(club):
    await club.say(club.ann, "!play")
    late = right(club.hand())
    await club.wait(62)
    await club.wait(50)
    assert "already over" in await club.say(club.ann, late)
    assert "2 lives · Score **1**" in await club.win(club.ann)


async def test_an_answer_to_the_last_game_costs_nothing_in_the_next(club):
    await club.say(club.ann, "!play")
    late = right(club.hand())
    await club.say(club.ann, "stop")
    await club.say(club.ann, "!play")
    assert reactions(club, await club.ann.send(club.channel, late)) == ["⌛"]
    assert "3 lives · Score **1**" in await club.win(club.ann)


async def test_a_latecomer_to_the_last_hand_has_a_result_and_ranks_the_race(club):
    await club.say(club.ann, "!race 1")
    post, answer = club.last, right(club.hand())
    form = await club.cy.click(post, label="Type")
    await club.say(club.ann, answer)
    assert "the race is ranked" in await club.say(club.bob, answer)
    assert await club.say(club.bob, answer + " ") == ""
    assert "already over" in private(await club.cy.submit_modal(form, {"text": answer}))
    await club.store.toplist.update()
    assert club.results() == [("Ann", "1", "race"), ("Bob", "0", "race"), ("Cy", "0", "race")]
    assert "🥇 **1** · Ann" in await club.say(club.bob, "!top race")
    await club.wait(62)
    assert reactions(club, await club.boss.send(club.channel, answer)) == []


async def test_a_late_answer_does_not_bring_back_someone_forgotten(club):
    await club.say(club.ann, "!race 1")
    answer = right(club.hand())
    await club.say(club.ann, answer)
    await club.env.bot.challenge_service.forget(club.ann.id)
    await club.say(club.bob, answer)
    assert await club.store.database.read("SELECT name FROM results") == []


async def test_skip_asks_before_it_touches_paused_homework(club):
    await club.say(club.boss, "!challenge 3")
    await club.keypad(club.ann)
    assert "Hand 2 of 3" in private(await club.ann.slash(club.channel, "skip"))  # she is plainly playing it
    await club.wait(3600)
    assert "Which game" in private(await club.ann.slash(club.channel, "hint"))
    await club.say(club.bob, "!race")
    asked = await club.ann.slash(club.channel, "skip")
    (label,) = labels(asked.response.message)
    assert label.startswith("Skip: challenge, hand 2")
    assert "Hand 3 of 3" in private(await club.ann.click(asked.response.message, label=label))
    assert "Which game" in private(await club.ann.slash(club.channel, "skip"))  # the race is still in sight


async def test_a_skip_just_after_ones_own_game_ended_is_not_for_the_homework(club):
    await club.say(club.boss, "!challenge 3")
    await club.keypad(club.ann)
    await club.game(club.ann, 0)
    assert "Which game" in private(await club.ann.slash(club.channel, "skip"))


async def test_whoever_types_a_private_answer_is_asked_to_delete_it(club):
    await club.say(club.ann, "!daily")
    hand = hand_in((await club.keypad(club.ann)).content)
    assert "please delete" in await club.say(club.ann, right(hand))
    assert "please delete" not in await club.say(club.ann, "hint")
    await club.ann.slash(club.channel, "answer", answer=right(hand))
    assert "please delete" in await club.say(club.ann, f"easy! {right(hand)}")


async def test_an_answer_sent_twice_to_the_daily_costs_no_life_in_another_game(club):
    await club.say(club.ann, "!play")
    await club.say(club.ann, "!daily")
    answer = right(hand_in((await club.keypad(club.ann)).content))
    assert "Correct" in private(await club.ann.slash(club.channel, "answer", answer=answer))
    assert "#1 of 1" in private(await club.ann.slash(club.channel, "answer", answer=answer))  # the result again
    assert "3 lives" in await club.say(club.ann, "!play")


async def test_steps_and_their_recap_are_one_answer_in_a_hunt(club):
    await club.say(club.ann, "!hunt")
    one = likeliest(tuple(sorted(club.hand())), 24)
    left, right_part = one.operands
    assert one.sign in "+*"
    reply = await club.say(club.ann, f"{one}\n({right_part}){one.sign}({left})")
    assert "(1 of" in reply
    assert "already found" not in reply


async def test_fractions_can_be_practised_on_a_deck_without_them(club):
    await club.say(club.boss, "!settings fractions off")
    await club.say(club.ann, "!practice fractions")
    assert solve(club.hand())[0].fractional


async def test_an_interaction_that_finds_nothing_to_say_still_gets_a_reply(club):
    await club.say(club.ann, "!play")
    form = await club.ann.click(club.last, label="Type")
    await club.wait(62)
    assert "That hand is over" in private(await club.ann.submit_modal(form, {"text": "hmm"}))


async def test_each_solution_in_a_message_counts_in_a_hunt(club):
    await club.say(club.ann, "!hunt")
    hand = club.hand()
    first, second, third, *_ = found = solve(hand)
    await club.say(club.bob, str(third))
    reply = await club.say(club.ann, f"{first}\n{wrong(hand)}+1\n{second}, {third}")
    spelt = Translator(markdown=True).sum
    assert f"found {spelt(first)}, {spelt(second)} (3 of {len(found)})" in reply
    assert f"already found in some form: {spelt(third)}" in reply
    assert hand_in(reply) == hand
    assert len(club.posts()) == 3


async def test_a_named_option_means_itself(club):
    shown = (await club.ann.slash(club.channel, "practice", hand="234")).response.content
    assert hand_in(shown) == (2, 3, 4)
    assert "**Make 24**" in shown


async def test_a_hand_answered_wrongly_and_then_stopped_is_reviewed_and_the_review_says_what_is_left(club):
    for hand, answer in (("1 2 3 4", "1+2=3"), ("3 8 Q K", "3+8+12+13"), ("1 5 5 5", "1+5+5+5")):
        for text in (f"!practice {hand}", answer, "stop"):
            await club.say(club.ann, text)
    assert "hand 1 of 2" in await club.say(club.ann, "!review")
    await club.win(club.ann)
    ending = await club.say(club.ann, "stop")
    assert "review is over" in ending
    assert "1 hand is left" in ending
    await club.ann.click(club.last, label="Review my misses")
    assert "left to review" not in await club.win(club.ann)
    assert (await club.store.boards.stats(club.guild.id, club.ann.id)).hardest == ()


@pytest.mark.parametrize("prefix", ["!", "?", "-", "=", "24!", "k", "8*", "game."])
async def test_a_right_answer_scores_whatever_the_prefix(club, prefix):
    await club.say(club.boss, f"!settings prefix {prefix}")
    for answer in (prefix + "(13-12)*3*8", prefix + "8*3*(k-q)", "8*3*(k-q)", "24 = 3*8*(k-q)"):
        await club.say(club.ann, f"{prefix}practice 3 8 Q K")
        assert "Correct" in await club.say(club.ann, answer), answer
        await club.say(club.ann, "stop")


async def test_another_bots_command_is_no_answer(club):
    await club.say(club.ann, "!practice 1 2 3 4")
    assert await club.say(club.ann, "!roll 1+2+3+4") == ""
    assert "That makes 10" in await club.say(club.ann, "!1+2+3+4")
    assert "Correct" in await club.say(club.ann, "!24 = 1*2*3*4")
    await club.say(club.bob, "!practice 1 2 3 4")
    assert "Correct" in await club.say(club.bob, "!four times three times two times one")


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("help", "each card once"),
        ("?", "each card once"),
        ("帮助", "每张牌用一次"),
        ("I give up!", "Stuck"),
        ("不会", "卡住了"),
    ],
)
async def test_a_plea_in_ones_own_game_is_answered_at_no_cost(club, text, reply):
    await club.say(club.ann, "!play" if text.isascii() else "!玩")
    assert await club.say(club.bob, text) == ""
    assert reply in await club.say(club.ann, text)
    assert len(labels(club.last)) == 5
    assert club.env.bot.engine.registry.find(club.channel.id, club.ann.id).match.lives == 3


async def test_stop_on_an_older_hand_stops_the_game(club):
    await club.say(club.ann, "!play")
    first = club.last
    await club.win(club.ann)
    await club.confirm(club.ann, await club.ann.click(first, label="Stop"))
    assert "# Score 1" in club.last.content


@pytest.mark.parametrize(
    ("text", "advice"),
    [("!play 3 8 Q K", "`!practice 3 8 Q K`"), ("!play fractions", "`!practice fractions`"), ("!race @Bob", "`!duel")],
)
async def test_a_refusal_says_what_to_do(club, text, advice):
    assert advice in await club.say(club.ann, text)


async def test_typed_game_commands_outside_the_chosen_channels_are_another_bots(club):
    music = club.guild.create_text_channel("music")
    await club.say(club.boss, "!settings channels #games")
    await club.say(club.boss, "!challenge")
    await club.keypad(club.ann)
    for text in ("!play", "!play never gonna give you up", "!skip", "!stop", "!solve 1 2 3 4"):
        assert await club.say(club.ann, text, music) == ""
    assert "I play in" in await club.say(club.ann, f"{club.env.bot.user.mention} play", music)
    assert "I play in" in private(await club.ann.slash(music, "play"))
    assert "don't understand" in await club.say(club.ann, "!top x", music)


async def test_only_a_first_game_opens_with_the_rules(club):
    assert (await club.say(club.ann, "!play")).startswith("Use each card once, with + − × ÷")
    assert "each card once" not in await club.win(club.ann)
    await club.say(club.ann, "stop")
    assert "each card once" not in await club.say(club.ann, "!play")
    assert "ranked" not in await club.say(club.ann, "stop")


@pytest.mark.parametrize("language", LANGUAGES)
def test_help_is_short(language):
    say = Translator(language, "@twentyfour ", markdown=True)
    assert len(say("help.text") + say("game.use_button")) < 450


async def test_help_leads_to_every_command_and_topic(club):
    assert "hunt" not in await club.say(club.ann, "!help")
    assert labels(club.last) == ["Play", "More"]
    more = (await club.ann.click(club.last, label="More")).response.message
    assert {name for name in COMMANDS if f"`!{name}" not in more.content} == {"play", "solve", "top"}
    pages = set()
    for label in labels(more):
        await club.ann.click(more, label=label)
        pages.add(club.now(more).content)
    assert len(pages) == len(labels(more))
    for name in COMMANDS:
        await club.wait(6)
        assert "don't understand" not in await club.say(club.ann, f"!help {name}")
    assert "first right answer" in await club.say(club.ann, "!help !race")
    assert "最先答对" in await club.say(club.ann, "!帮助 抢答")
    assert "don't understand `dance`" in await club.say(club.ann, "!help dance")


@pytest.mark.parametrize("wanted", Technique)
async def test_practice_deals_hands_that_call_for_a_technique(club, wanted):
    chinese, english = (Translator(language)(f"technique.{wanted}") for language in ("zh-CN", "en"))
    for command in (f"!practice {wanted}", f"!练习 {chinese}", f"!practice {english}"):
        await club.say(club.ann, command)
        await club.restart()
        await club.say(club.ann, "skip")
        assert technique(likeliest(tuple(sorted(club.hand())), 24)) is wanted
        await club.say(club.ann, "stop")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("十题", ["10", "hands"]),
        ("二十五题两天", ["25", "hands", "2", "days"]),
        ("一周", ["1", "weeks"]),
        ("五张", ["five"]),
    ],
)
def test_chinese_numbers(text, words):
    assert keywords(text) == words
