import pytest

from game.expression import join, number
from game.solving.finishing import aim, finish


@pytest.mark.parametrize(
    ("left", "goal"),
    [((9, 9, 24), "9-9"), ((1, 2, 24), "2-1"), ((0, 24), "24+0"), ((1, 3, 8), "3*8"), ((4, 5, 5, 6), "4*6")],
)
def test_the_plainest_way_on_wins_even_over_an_earlier_goal(left, goal):
    assert aim(finish(left, 24, towards=join(number(15), "+", number(9)))).text == goal


@pytest.mark.parametrize(("earlier", "goal"), [((12, "*", 2), "*"), ((12, "+", 12), "+")])
def test_of_two_ways_as_short_the_earlier_goal_wins(earlier, goal):
    left, sign, right = earlier
    assert aim(finish((4, 8, 12), 24, towards=join(number(left), sign, number(right)))).sign == goal
