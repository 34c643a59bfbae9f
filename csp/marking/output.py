"""Find the answers in what a program printed, however it wrote them."""

import re
from decimal import Decimal

from csp.marking.drawings import ESCAPE

_DURATION = re.compile(r"\b[0-9]+(?:\.[0-9]+)? ?(?:[mn\u00b5\u03bcu]?s|(?:milli)?sec(?:ond)?s?)\b")
_LABEL = re.compile(  # a group matches if it is of part 1
    r"(?i)\b(?:(?:part|star|answer|solution|task)[ _#-]*+(?:(1|one|a|i)|2|two|b|ii)|p(?:(1)|2))"
    r"\b(?![.,][0-9])"
)
_GROUPED = r"[0-9]{1,3}(?P<mark>[,._' \u00a0\u202f])[0-9]{3}(?:(?P=mark)[0-9]{3})*+(?![0-9])"
_NUMBER = re.compile(
    rf"(?<![\w.])-?(?:{_GROUPED}|[0-9]{{1,100}})"
    r"(?:\.[0-9]{1,100})?(?:[eE]\+?[0-9]{1,2})?[nNL]?(?!\w)"
)
_ONE_VALUE = re.compile(rf"\W*?(?:{_NUMBER.pattern}|[A-Z]{{4,}})\W*")


def without_noise(output: str) -> str:
    """With no colours, and no timings, which differ from run to run and are no answers."""
    return _DURATION.sub("time", ESCAPE.sub("", output))


def numbers_in(text: str) -> list[list[int]]:
    """Each number, with all that it may mean, likeliest first: `785,102` may be one or two."""
    found = []
    for match in _NUMBER.finditer(text):
        written, mark = match[0].rstrip("nNL"), match["mark"]
        readings = [written.replace(mark, ""), *written.split(mark)] if mark else [written]
        if written.count(".") == 1 and mark == ".":  # 785.000 is a decimal too
            readings = [readings[0], written]
        values = [Decimal(each) for each in readings]
        found.append([int(value) for value in values if value == int(value)])
    return [each for each in found if each]


def said_for(part: int, output: str) -> str:
    """The text that the part's labels bind it to; if none does, all that is not the other's."""
    bound: dict[int, list[str]] = {1: [], 2: []}
    labels, rest = list(_LABEL.finditer(output)), _LABEL.sub("part", output)
    for label, end in zip(labels, [*(x.start() for x in labels[1:]), None], strict=False):
        number, section = 1 if label[1] or label[2] else 2, output[label.end() : end]
        line, before = section.partition("\n")[0], output[: label.start()].rpartition("\n")[2]
        is_heading = not re.search(r"\w", before + line) or line.rstrip().endswith(":")
        if _ONE_VALUE.fullmatch(line):
            bound[number].append(line)
            rest = rest if number == part else rest.replace(f"part{line}", "", 1)
        elif numbers_in(section if is_heading else line.partition(":")[2]):
            bound[number].append(section)
    return "\n".join(bound[part]) or rest


def spells(text: str, word: str) -> bool:
    """In either case, and with or without something between the letters."""
    return bool(re.search(rf"(?i)(?<![a-z]){'[^a-z0-9]{0,4}'.join(word)}(?![a-z])", text))


def word(answer: object) -> str:
    """One answer as we print it: digits alone, or capitals."""
    text = ESCAPE.sub("", str(answer)).strip()
    numbers = numbers_in(text) if _NUMBER.fullmatch(text) else []
    return str(numbers[0][0]) if numbers else text.upper()
