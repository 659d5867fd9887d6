import pytest

from game.solving.techniques import likeliest_first


@pytest.mark.parametrize(("hand", "count"), [("3 8 Q K", 3), ("1 2 3 4", 3), ("2 4 8 10", 11), ("5 5 7 7", 4)])
async def test_every_distinct_solution_is_listed(club, hand, count):
    reply = await club.say(club.ann, f"!solve {hand}")
    assert f"{count} solutions ·" in reply
    assert reply.count("\n> ") == count


async def test_no_solution_a_random_hand_and_a_target(club):
    assert "no solution" in await club.say(club.ann, "!solve 1 1 1 1")
    assert " makes 24\n" in await club.say(club.ann, "!solve")
    assert " makes 36\n" in await club.say(club.ann, "!solve 3 8 Q K = 36")
    assert (
        "3 8 Q K makes 36\n" in (await club.ann.slash(club.channel, "solve", cards="38qk", target=36)).response.content
    )


async def test_a_bad_hand_gets_its_cause_and_an_example(club):
    reply = await club.say(club.ann, "!solve 11123")
    assert "could be 1 11 2 3 or 11 1 2 3" in reply
    assert "`!solve 3 8 Q K`" in reply
    assert "2 to 6 numbers" in await club.say(club.ann, "!solve 1 2 3 4 5 6 7")
    assert "`@EVERYONE`" in await club.say(club.ann, "!solve 1 @everyone")
    assert "…" in await club.say(club.ann, "!solve 1 " + "z" * 1990)


async def test_a_hand_in_play_is_declined(club):
    await club.say(club.ann, "!play")
    ask, elsewhere = f"!solve {' '.join(map(str, sorted(club.hand())))}", club.guild.create_text_channel("other")
    assert "being played" in await club.say(club.bob, ask)
    assert "being played" in await club.say(club.ann, ask, elsewhere)
    assert " = 24" in await club.say(club.bob, ask, elsewhere)


async def test_a_long_list_is_attached(club):
    found = likeliest_first((1, 2, 3, 4, 5, 6), 24)
    assert f"All {len(found)} are in the file" in await club.say(club.ann, "!solve 1 2 3 4 5 6")
    assert (await club.last.attachments[0].read()).decode().splitlines() == [f"{solution} = 24" for solution in found]
    bare = club.channel_without("attach_files")
    assert "Attach Files" in await club.say(club.ann, "!solve 1 2 3 4 5", bare)
    assert club.posts(bare)[-1].attachments == []


async def test_the_first_solution_listed_is_the_one_explained(club):
    assert (await club.say(club.ann, "!solve 3 8 Q K")).splitlines() == [
        "## 3 8 Q K makes 24",
        "-# 3 solutions · Easy",
        "> **3 × 8 × (13 − 12)**",
        "> 12 × (13 − 8 − 3)",
        "> (13 + 3) × 12 ÷ 8",
        "",
        "-# The first is a factor pair:",
        "-# 3 × 8 = 24, 13 − 12 = 1, 24 × 1 = 24",
    ]


@pytest.mark.parametrize(
    ("asked", "shown"), [("k q 8 3", "K Q 8 3"), ("13 Q 8 3", "13 Q 8 3"), ("1 4 6 target 24", "1 4 6")]
)
async def test_the_cards_lead_as_they_were_asked(club, asked, shown):
    assert (await club.say(club.ann, f"!solve {asked}")).startswith(f"## {shown} makes 24")


@pytest.mark.parametrize(
    ("puzzle", "pointer"),
    [
        ("3 8 Q K 24", "`!solve 3 8 Q K = 24`"),
        ("1 4 9 36", "`!solve 1 4 9 = 36`"),
        ("3 8 Q K 24 = 24", None),
        ("3 8 Q K 2", None),
        ("3 8 25 50", None),
        ("1 24", None),
    ],
)
async def test_a_last_number_that_looks_like_a_target_is_solved_as_a_card_with_a_pointer(club, puzzle, pointer):
    reply = await club.say(club.ann, f"!solve {puzzle}")
    assert puzzle.partition(" =")[0] in reply.splitlines()[0]
    assert pointer in reply if pointer else "`!solve" not in reply


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("!solve 3 8 Q", "only three cards"),
        ("!solve 3 9", "only two cards"),
        ("!求解 3 8 Q", "只有三张牌"),
        ("!solve 1 1 1 1", "**1 1 1 1** has no solution for 24."),
        ("!solve 1 1 1 1 1", "is 5 cards, and has no solution"),
        ("!solve 8", "2 to 6 numbers, and I count 1"),
        ("!solve 4 6 A", "makes 24\n-# 1 solution"),
    ],
)
async def test_a_hand_with_no_solution_is_told_if_it_is_not_four_cards(club, command, told):
    assert told in await club.say(club.ann, command)
