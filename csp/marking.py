"""Mark someone else's answers: right, or wrong and by which known slip. Nothing is guessed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import prod

from csp.api import requesting, run_count
from csp.base.grid import Layout, Picture, filled, size_of
from csp.base.watch import Watch
from csp.fold import slips as fold_slips
from csp.jigsaw.puzzle import slips as jigsaw_slips
from csp.jigsaw.puzzle.monsters import best_hunt, joined
from csp.options import Options
from csp.reading import Puzzle
from csp.result import Result, warned

# An ambiguous puzzle's other layouts are listed for a few seconds.
MOST_LAYOUTS, SECONDS = 10_000, 10.0

INKS = "#\u2588\u2593\u25a0X*@O1"  # what people draw a dot with
_WIDEST = 1000  # of a line that may hold a picture


class Marker:
    def __init__(self, puzzle: Puzzle, options: Options, result: Result) -> None:
        """`result` is our own, and has decided the puzzle."""
        self.puzzle, self.options, self.result = puzzle, options, result

    def is_right(self, answers: dict[int, object]) -> bool | None:
        """Whether one layout gives these answers, by part. None if that could not be decided."""
        result = self.result
        if all(self.is_ours(part, answer) for part, answer in answers.items()):
            return True
        if self.puzzle.kind == "fold" or result.unique or result.status != "solved" or result.merit:
            return False
        others, is_complete = self._other_answers
        if any(all(word(x) == str(other[part]) for part, x in answers.items()) for other in others):
            return True
        return False if is_complete else None

    def slip(self, answers: dict[int, set[str]]) -> str | None:
        """The known slips that give exactly one of these wrong answers to a part."""
        found = [
            slip
            for part, answer, slip in self._slips()
            if str(answer) in answers.get(part, ()) and not self.is_ours(part, answer)
        ]
        return "; or else ".join(dict.fromkeys(found)) or None

    def answers_of(self, layout: Layout) -> dict[int, int | None]:
        part1, part2 = prod(layout[r][c].tile for r, c in size_of(layout).corners), None
        if self.puzzle.kind == "jigsaw":
            part2 = best_hunt(joined(self.puzzle, layout), self._monster).roughness
        return {1: part1, 2: part2}

    def checkpoints(self) -> dict[str, object]:
        """What a program should find on its way."""
        keys = ("part1", "part2", "corners", "monsters", "filled", "dots", "picture")
        known = {key: getattr(self.result, key) for key in keys}
        if self.puzzle.kind != "fold":
            del known["picture"]
        return {key: value for key, value in known.items() if value is not None}

    @property
    def monsters_overlap(self) -> bool:
        return any(
            slip == jigsaw_slips.OVERLAP and answer != self.result.part2
            for _, answer, slip in self._slips()
        )

    def is_ours(self, part: int, answer: object) -> bool:
        ours = self.result.part1 if part == 1 else self.result.part2
        if ours is not None and word(answer) == str(ours):
            return True
        if part == 1 or self.puzzle.kind != "fold" or not self.result.picture:
            return False
        rows = answer if isinstance(answer, list | tuple) else [answer]
        text = "\n".join("".join(map(str, x)) if isinstance(x, list) else str(x) for x in rows)
        return shows_picture(text, self.result.picture)

    def _slips(self) -> Iterator[tuple[int, int, str]]:
        if self.puzzle.kind == "fold":
            yield from fold_slips.slips(self.puzzle, self.result.dots or [0])
        elif self.puzzle.pixels and self.result.layout:
            yield from jigsaw_slips.slips(self.puzzle, self.result.layout, self._monster)

    @cached_property
    def _monster(self) -> Picture:
        with requesting(self.puzzle, self.options, "mark") as request:
            return request.pattern[0]

    @cached_property
    def _other_answers(self) -> tuple[list[dict[int, int | None]], bool]:
        """The answers of each layout, and whether that is all of them."""
        options = replace(self.options, solver=None, best=False)
        count = run_count(self.puzzle, options, Watch(SECONDS), MOST_LAYOUTS, layouts=True)
        return [self.answers_of(layout) for layout in count.layouts or ()], count.complete


def with_mine(
    puzzle: Puzzle, options: Options, result: Result, answer: str, parts: tuple[int, ...]
) -> Result:
    """The result, with what `--mine` has to say about an answer."""
    if result.part1 is None or result.status == "disagreement":
        return warned(result, "--mine needs an answer to compare yours with, and there is none")
    marker = Marker(puzzle, options, result)
    verdicts = {part: marker.is_right({part: answer}) for part in parts}
    right = [f"part {part}" for part, verdict in verdicts.items() if verdict]
    hint = None if right else marker.slip({part: {word(answer)} for part in parts})
    if right:
        remark = f"is right for {' and '.join(right)}"
    elif hint:
        remark = f"is what this slip gives: {hint}"
    else:
        remark = "is not our answer, and no known slip gives it"
    if not right and None in verdicts.values():
        result = warned(result, "there are too many layouts to rule out that one gives your answer")
    if marker.monsters_overlap:
        result = warned(result, jigsaw_slips.OVERLAP)
    return replace(result, mine={"right": bool(right), "hint": hint}, remark=f"{answer} {remark}")


def word(answer: object) -> str:
    """An answer as we print it: capitals, or digits with nothing between them."""
    text = str(answer).strip().upper()
    return re.sub(r"[,_ ]", "", text) if text[:1].isdigit() else text


def shows_picture(text: str, picture: Picture) -> bool:
    """Whether some lines of a text draw just this picture, with one or two columns to a dot."""
    lines = [line[:_WIDEST] for line in text.splitlines()]
    wanted, height = set(filled(picture)), len(picture)
    for ink in (ink for ink in INKS if text.count(ink) >= len(wanted)):
        inked = [[col for col, char in enumerate(line) if char == ink] for line in lines]
        for top in range(len(lines) - height + 1):
            dots = [(row, col) for row in range(height) for col in inked[top + row]]
            left = min((col for _, col in dots), default=0)
            if any({(row, (col - left) // step) for row, col in dots} == wanted for step in (1, 2)):
                return True
    return False
