"""Extract the numbers and letters from a program's output, in whatever format it printed them."""

import re
from collections.abc import Callable, Sized
from decimal import Decimal
from typing import NamedTuple

# An ANSI escape code for a colour or a cursor movement, such as "\x1b[1;32m".
ESCAPE_CODE = re.compile(r"(\x1b\[[0-9;?]*[A-Za-z])")

# Such as "3ms", "0.25 s" and "12 microseconds".
_DURATION = re.compile(
    r"\b[0-9]+(?:\.[0-9]+)? ?(?:[mnu\u00b5\u03bc]?s|(?:m|milli|micro|nano)?sec(?:ond)?s?)\b"
)

# `{0,32}+` is possessive: it never backtracks. That and the bounds keep huge output quick to read.
_NUMBER = re.compile(
    r"""
    (?<![\w.]) -?
    (?:
        [1-9][0-9]{0,2} (?P<separator>[,._'\ \u00a0\u202f]) [0-9]{3}    # 2,084
        (?: (?P=separator) [0-9]{3} ){0,32}+ (?![0-9])                  # 1 234 567
      | [0-9]{1,1000}                                                   # 2084
    )
    (?: \.[0-9]{1,100} )?       # 2084.0
    (?: [eE]\+?[0-9]{1,2} )?    # 2.084e+3
    [nNL]?                      # 2084n, as JavaScript prints a big integer
    (?!\w)
    """,
    re.VERBOSE,
)

# An "aside" is a number whose context or format shows that it is not an answer.
_ASIDES = (
    r"\b[0-9]+ (sea )?(monster|tile|corner|fold|line|byte|[kmg]i?b)s?\b",  # 27 monsters
    r"\b(took|time|runtime|elapsed|duration)( \(\w+\))?[:= ]+[0-9][-0-9.,:e]*",  # time (ms): 3
    r"\b(done|ran|finished|solved|completed) in [0-9][-0-9.,:e]*",  # done in 3
    r"\bday[ _-]*[0-9]+",  # day 13
    r"\b202[01]\b",  # the puzzles' years
    r"\b[0-9]+:[0-9]{2}:[0-9.]+",  # 0:00:01.5
    r"\b[0-9][0-9.]{0,30}e-[0-9]+",  # 9.5e-05
    r"(?<![\w.])(0\.0+|[0-9]+\.0*[1-9][0-9]*)(?![\w.])",  # 0.0 and 1.003, but not 708.0
)
_ASIDE = re.compile("|".join(_ASIDES), re.IGNORECASE)

# Part 2 of a real fold is always eight capitals, such as "FJAHJGAH".
_EIGHT_CAPITALS = re.compile(r"\b[A-Z]{8}\b")

# A function that lists the possible answers in a text: its numbers, or its words in capitals.
Finder = Callable[[str], Sized]

_LABEL = re.compile(
    r"""
    (?<![a-z0-9])
    (?: (?:part|star|answer|solution|task) [\ _\#-]*+ (?P<number> 1|2|one|two )     # Part 1
      | (?:star|answer|solution|task) [\ _\#-]*+ (?P<letter> a|b ) (?=\ *[:=])      # Answer A:
      | part [\ _\#-]*+ (?P<numeral> a|b|i|ii )                                     # part_ii
      | p (?P<digit> 1|2 )                                                          # p2
    )
    (?![a-z0-9]) (?![.,][0-9])      # "answer 12" and "answer 2,084" are not labels
    [-_]*                           # the dash in "part 1-708" is not a minus sign
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_OF_PART_1 = ("1", "one", "a", "i")


def without_noise(output: str) -> str:
    """Remove escape codes, and replace each duration with "(time)", since it varies by run."""
    return _DURATION.sub("(time)", ESCAPE_CODE.sub("", output))


def without_asides(text: str) -> str:
    return _ASIDE.sub(" ", text)


def numbers_in(text: str) -> list[list[int]]:
    """List each distinct number in the text as the integers that it may mean, likeliest first.

    For example, "785,102 and 7" gives [[785102, 785, 102], [7]].
    """
    found = [(match[0], match["separator"]) for match in _NUMBER.finditer(text)]
    distinct = dict.fromkeys(found)
    numbers = [_whole_values(written, separator) for written, separator in distinct]
    return [values for values in numbers if values]  # a fraction, such as 1.5, has none


def _whole_values(written: str, separator: str | None) -> list[int]:
    """List the integers that a written number may mean: "785.000" may be 785000 or 785."""
    written = written.rstrip("nNL")
    if separator is None:
        spellings = [written]
    elif separator == "." and written.count(".") == 1:  # it may be a decimal point
        spellings = [written.replace(".", ""), written]
    else:  # one number in groups of three digits, or a list of numbers
        spellings = [written.replace(separator, ""), *written.split(separator)]
    values = [Decimal(spelling) for spelling in spellings]
    return [int(value) for value in values if value == int(value)]


def capital_words_in(text: str) -> list[str]:
    """The words that could be a fold's part 2."""
    return _EIGHT_CAPITALS.findall(text)


def spells(text: str, word: str) -> bool:
    """Whether the text contains the word, ignoring case and short gaps, as in "h e l l o"."""
    letters = "[^a-z0-9]{0,4}".join(word)
    return re.search(rf"(?<![a-z]){letters}(?![a-z])", text, re.IGNORECASE) is not None


def normalised(answer: object) -> int | str:
    """Convert an answer to the form of ours: "2,084" becomes 2084, and "hello" becomes "HELLO"."""
    text = ESCAPE_CODE.sub("", str(answer)).strip()
    if _NUMBER.fullmatch(text):
        numbers = numbers_in(text)
        if numbers:
            return numbers[0][0]
    return text.upper()


# Which text belongs to which part. A *label* such as "Part 1" claims the rest of its line. If it
# is a heading, or its line holds several possible answers, it claims all up to the next label.


class _Passage(NamedTuple):
    """The text that follows a label, up to the next label."""

    part: int
    text: str
    is_heading: bool

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]


def labelled_text(part: int, output: str, find: Finder) -> str | None:
    """Give the text that a part's labels claim, or None if that text holds no possible answer."""
    claims = [_claim(passage, find) for passage in _passages(output) if passage.part == part]
    text = "\n".join(claims)
    return text if find(without_asides(text)) else None


def unclaimed_text(part: int, output: str, find: Finder) -> str:
    """The output without its labels, and without the lines that give the other part's answer."""
    before_any_label = _LABEL.split(output, maxsplit=1)[0]
    kept = [before_any_label]
    for passage in _passages(output):
        # A line with several possible answers is kept, since this part's may be among them.
        if passage.part != part and _answers_on_first_line(passage, find) == 1:
            kept.append(passage.text.removeprefix(passage.first_line))
        else:
            kept.append(passage.text)
    return " ".join(kept)


def _claim(passage: _Passage, find: Finder) -> str:
    """Give the text that must hold the label's answer."""
    if passage.is_heading or _answers_on_first_line(passage, find) > 1:
        return passage.text
    return passage.first_line


def _answers_on_first_line(passage: _Passage, find: Finder) -> int:
    return len(find(without_asides(passage.first_line)))


def _passages(output: str) -> list[_Passage]:
    labels = list(_LABEL.finditer(output))
    ends = [label.start() for label in labels[1:]] + [len(output)]
    passages = []
    for label, end in zip(labels, ends, strict=False):  # with no labels, `ends` still has an item
        name = label["number"] or label["letter"] or label["numeral"] or label["digit"]
        part = 1 if name.lower() in _NAMES_OF_PART_1 else 2
        line_start = output.rfind("\n", 0, label.start()) + 1
        before, after = output[line_start : label.start()], output[label.end() : end]
        passages.append(_Passage(part, after, _is_heading(before, after)))
    return passages


def _is_heading(before: str, after: str) -> bool:
    """Whether a label stands alone, as in "--- Part 1 ---", or its line ends in a colon."""
    rest_of_line = after.partition("\n")[0].rstrip()
    stands_alone = not any(char.isalnum() for char in before + rest_of_line)
    return stands_alone or rest_of_line.endswith(":")
