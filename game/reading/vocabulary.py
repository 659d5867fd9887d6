"""Every word that the reader knows. To add a language, add one entry to `LANGUAGES`.

All languages are read at once, so a message may mix them. Words are in lower case, and parted by `|`.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

Value = TypeVar("Value")

# The letters of scripts that put spaces between words: Latin, Greek and Cyrillic.
LETTERS = "a-zß-öø-ɏͰ-ԯ"


class Language(NamedTuple):
    numerals: Mapping[str, int]
    faces: Mapping[str, int]
    signs: Mapping[str, str]  # the words for each of + - * / = ( )
    next_step: str  # lead from one step to the next
    forbidden: str  # operations that the game does not allow
    none: str  # say that a hand has no solution
    rejections: str  # take back the tries before them
    denials: str = ""  # also take back a try that follows them
    not_rejections: str = ""  # hold a rejection, but take nothing back
    before_none: str = ""
    after_none: str = ""
    doubtful_signs: str = ""  # are talk, and no sign, when they follow a word
    minus_look_alikes: str = ""  # are typed for a minus between digits
    in_mixed_numbers: str = ""  # may stand between a whole number and its fraction
    step_labels: str = ""  # come before the number of a step
    left_labels: str = ""  # open a note, in brackets, of the numbers that are left
    phrases: Mapping[str, str] = {}  # a step between two numbers, and the same step with its sign in the middle
    times_table: Mapping[str, tuple[int, int]] = {}  # a recited product, and its factors


def _english_numerals() -> dict[str, int]:
    small = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    names = f"{small} seventeen eighteen nineteen".split()
    numerals = {name: value for value, name in enumerate(names, 1)}
    for tens, decade in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2):
        numerals[decade] = 10 * tens
        for units, name in enumerate(names[:9], 1):
            numerals[f"{decade} {name}"] = numerals[f"{decade}-{name}"] = 10 * tens + units
    return numerals


def _in_chinese(value: int) -> str:
    digits = ["", *"一二三四五六七八九"]
    tens, units = divmod(value, 10)
    if tens == 0:
        return digits[units]
    if tens == 1:
        return "十" + digits[units]
    return digits[tens] + "十" + digits[units]


def _chinese_times_table() -> dict[str, tuple[int, int]]:
    """Map each recited line, such as 二三得六, 二六一十二 and 四六二十四, to its two factors."""
    table = {}
    for left in range(1, 10):
        for right in range(1, 10):
            factors, product = _in_chinese(left) + _in_chinese(right), _in_chinese(left * right)
            table[f"{factors}得{product}"] = (left, right)
            if left * right >= 10:
                table[factors + product] = (left, right)
            if 10 <= left * right < 20:
                table[f"{factors}一{product}"] = (left, right)
    return table


LANGUAGES = {
    "English": Language(
        numerals=_english_numerals(),
        faces={"ace": 1, "jack": 11, "queen": 12, "king": 13},
        signs={
            "+": "plus|add",
            "-": "minus|subtract|take away",
            "*": "times|multiplied by|multiply by|multiply that by",
            "/": "divided by|divide by|divide that by|over",
            "=": "is equal to|equal to|equals|equal|is|makes|gives",
        },
        next_step="and|then|so",
        forbidden="sqrt|squared|cubed|factorial|mod|pow|log",
        none="none|no solution|no solutions|no answer|impossible|not possible|unsolvable",
        rejections=(
            "no|nope|nah|naw|wrong|incorrect|oops|whoops|sorry|wait|i mean|i meant|actually|typo|my bad|nvm|nevermind"
            "|never mind|scratch that|forget it|forget that|ignore that|jk|kidding|ugh|argh|damn|dang|darn|shoot|fail"
            "|fails|dead end|useless|close|almost|nearly|off|short|too big|too small|too much|too many|too high"
            "|too low|too large|too little|too far|more than|less than|bigger than|smaller than"
            "|under|below|above|never|noo|nooo"
        ),
        denials="not|isn't|isnt|ain't|can't|cant|cannot|don't|dont|doesn't|doesnt|didn't|didnt|won't|wont|wouldn't"
        "|already tried|already did",
        not_rejections="no doubt|no problem|not bad|not sure|why not|isn't it?",
        before_none="i think|maybe|there is|there's|it is|it's",
        doubtful_signs="over",
        in_mixed_numbers="and",
        step_labels="step",
        left_labels="left|remaining|numbers left|cards left",
        phrases={
            "add {a} and {b}": "{a} plus {b}",
            "add {a} to {b}": "{b} plus {a}",
            "subtract {a} from {b}": "{b} minus {a}",
            "multiply {a} by {b}": "{a} times {b}",
            "multiply {a} and {b}": "{a} times {b}",
            "divide {a} by {b}": "{a} divided by {b}",
        },
    ),
    "Chinese": Language(
        numerals={_in_chinese(value): value for value in range(1, 100)},
        faces={},
        signs={
            "+": "加上|加",
            "-": "减去|减|減去|減|负|負",
            "*": "乘以|乘上|乘",
            "/": "除以|除",
            "=": "等于|等於|得到|得|是|为|為",
            "(": "左括号|左括號",
            ")": "右括号|右括號",
        },
        next_step="再|然后|然後|最后|最後",
        forbidden="平方|立方|次方|根号|根號|阶乘|階乘",
        none="无解|無解|没解|沒解|没有解|沒有解|没有答案|沒有答案",
        rejections="不|错|錯|差|算了|等等|重来|重來|没用|沒用|太大|太小|大了|小了|多了|少了|超了|超过|大于|小于|没到|没戏",
        denials="不是|不等于|不等於|不能",
        not_rejections="是不是|对不对|對不對|行不行|能不能|不错|不錯|没错|沒錯",
        before_none="这题|這題|这手牌|這手牌|我觉得|我覺得|应该|應該",
        after_none="吧|了|啊",
        minus_look_alikes="一",
        in_mixed_numbers="又",
        step_labels="步骤|步驟",
        left_labels="剩|还剩|還剩",
        times_table=_chinese_times_table(),
    ),
}


def words(field: Callable[[Language], str]) -> frozenset[str]:
    """The words of one field, in every language."""
    return frozenset(word for language in LANGUAGES.values() for word in field(language).split("|") if word)


def merged(field: Callable[[Language], Mapping[str, Value]]) -> dict[str, Value]:
    """The entries of one field, in every language."""
    return {word: value for language in LANGUAGES.values() for word, value in field(language).items()}


def any_of(choices: Iterable[str]) -> str:
    """A pattern for the longest of these words. With no words, it matches nothing."""
    longest_first = sorted(choices, key=lambda word: (-len(word), word))
    if not longest_first:
        return "(?!)"
    return f"(?:{'|'.join(map(re.escape, longest_first))})"
