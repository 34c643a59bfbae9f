"""Extract the numbers and letters from a program's output, in whatever format it printed them."""

import re
from decimal import Decimal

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

# An "aside" is a measurement, a date or a name. Only its form gives it away, not its size.
_ASIDES = (
    r"\b[0-9]+ ?(%|(line|byte|[kmg]i?b)s?\b)",  # 512 KB
    r"(?<![a-z])(took|time|runtime|elapsed|duration|ms)( \(\w+\)|\")?"
    r"[:= ]+[0-9][-0-9.,:e]*",  # time (ms): 3
    r"\b(done|ran|finished|solved|completed) in [0-9][-0-9.,:e]*",  # done in 3
    r"\b[0-9]+:[0-9]{2}:[0-9.]+(,[0-9]{3})?",  # 0:00:01.5
    r"\b[0-9][0-9.]{0,30}e-[0-9]+",  # 9.5e-05
    r"(?<![\w.])(0\.0+|[0-9]+\.0*[1-9][0-9]*)(?![\w.])",  # 0.0 and 1.003, but not 708.0
    # Real answers lie near 2020, so a number is a year only as part of a date.
    r"\b(20[0-9]{2}[ ,/:-]+)?day[ _-]*[0-9]+(([ ,/(]+| of )20[0-9]{2}\b)?",  # day 20, 2020
    r"\b(aoc|advent of code|year)[ :-]*20[0-9]{2}\b",
    r"\b20[0-9]{2}([-/][0-9]{1,2}){1,2}\b",  # 2020-12-20
    r"\b[0-9]+:(?= )",  # a number that names what follows, as in "step 300: 749"
)
_ASIDE = re.compile("|".join(_ASIDES), re.IGNORECASE)

_REMARK = re.compile(r"(?<!\w)(\([^()]*\)|\[[^\[\]]*\])")

# Part 2 of a real fold is always eight capitals, such as "FJAHJGAH".
_EIGHT_CAPITALS = re.compile(r"\b[A-Z]{8}\b")


def without_noise(output: str) -> str:
    """Remove escape codes, and replace each duration with "(time)", since it varies by run."""
    return _DURATION.sub("(time)", ESCAPE_CODE.sub("", output))


def without_asides(text: str) -> str:
    return _ASIDE.sub(" ", _DURATION.sub(" ", text))


def without_brackets(text: str) -> str:
    """Remove each remark in brackets, but not the brackets of a value such as "Some(749)"."""
    return _REMARK.sub(" ", text)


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
