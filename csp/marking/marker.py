"""Mark answers: right, or wrong and by which known slip. Nothing is guessed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

from csp.api import requesting, run_count
from csp.base.errors import excerpt, plural
from csp.base.grid import Layout, Picture, corner_ids, filled, size_of
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.puzzle.monsters import best_hunt, joined
from csp.marking import slips
from csp.marking.drawings import Drawing, cropped, nearest_drawing, side_by_side
from csp.marking.output import word
from csp.options import Options
from csp.reading import Puzzle
from csp.result import Result, warned

# An ambiguous puzzle's other layouts are listed for a few seconds.
MOST_LAYOUTS, SECONDS = 10_000, 10.0
MISSED = "missed monster"
_NO_SLIP = ", and no known slip gives it"

Answers = Mapping[int, object]  # by part


@dataclass(frozen=True)
class Marker:
    puzzle: Puzzle
    options: Options
    result: Result  # our own, which has decided the puzzle
    watch: Watch
    # Other puzzles that the same solver has had, each with what it got wrong there.
    earlier: Sequence[tuple["Marker", Answers]] = ()

    def is_right(self, answers: Answers) -> bool | None:
        """Whether a layout as good as ours gives these answers. None if that is undecided."""
        if all(self.is_ours(part, answer) for part, answer in answers.items()):
            return True
        if self.puzzle.kind == "fold" or self.result.unique or self.result.status != "solved":
            return False
        others, is_complete = self._other_answers
        if any(all(word(x) == str(other[part]) for part, x in answers.items()) for other in others):
            # Only the model knows how good a layout is by own constraints' objective or wishes.
            return None if self.options.constraints and self.result.optimal is not None else True
        return False if is_complete else None

    def is_ours(self, part: int, answer: object) -> bool:
        ours = (self.result.part1, self.result.part2)[part - 1]
        drawing = self.drawing_in(answer) if part == 2 else None
        if drawing is not None and drawing == cropped(filled(self.result.picture or ())):
            return True
        return ours is not None and word(answer) == str(ours)

    def drawing_in(self, answer: object) -> Drawing | None:
        if self.puzzle.kind != "fold" or not self.result.picture:
            return None
        rows = answer if isinstance(answer, list | tuple) else [answer]
        text = "\n".join("".join(map(str, x)) if isinstance(x, list) else str(x) for x in rows)
        return nearest_drawing(text, self.result.picture)

    def slips_for(self, part: int, answer: object) -> list[str]:
        """The known slips that give exactly this wrong answer."""
        given = (self.drawing_in(answer) if part == 2 else None) or word(answer)
        found = [slip for x, slip in self.known_slips(part) if given in (x, str(x))]
        if not found and part == 2 and self.result.monsters:
            size, ours = len(filled(self._monster)), int(self.result.part2 or 0)
            missed = {str(ours + size * count): count for count in range(1, self.result.monsters)}
            if count := missed.get(word(answer)):
                return [
                    f"it is {size} too high for {'each of ' * (count > 1)}{plural(count, MISSED)}"
                ]
        likely = (x for x in found if all(m.allows(part, x, wrong) for m, wrong in self.earlier))
        return list(dict.fromkeys(likely if len(set(found)) > 1 else ()) or dict.fromkeys(found))

    def allows(self, part: int, slip: str, wrong: Answers) -> bool:
        """Whether a solver with a slip could have done here as it did."""
        given = word(wrong.get(part, (self.result.part1, self.result.part2)[part - 1]))
        answers = [answer for answer, each in self.known_slips(part) if each == slip]
        return not answers or given in map(str, answers)

    def known_slips(self, part: int) -> slips.Slips:
        puzzle, result = self.puzzle, self.result
        if isinstance(other := (result.part2, result.part1)[part - 1], int):
            yield other, "the two answers were swapped"
        if puzzle.kind == "fold":
            if part == 1:
                yield from slips.count_slips(puzzle)
            elif result.picture:
                yield from slips.drawing_slips(puzzle, result.picture)
        elif puzzle.pixels and result.layout:
            if part == 1:
                yield from slips.corner_slips(puzzle, result.corners or [])
            else:
                yield from slips.sea_slips(puzzle, result.layout, self._monster)

    def faults(self, wrong: Answers) -> list[str]:
        """For wrong answers: what was expected, what came, and any slip that gives it."""
        faults, result = list[str](), self.result
        for part, answer in wrong.items():
            if part == 2 and result.picture and (drawing := self.drawing_in(answer)):
                faults += ["the drawing of part 2 is wrong", *side_by_side(result.picture, drawing)]
            else:
                came = excerpt(" ".join(str(answer).split()))
                faults.append(
                    f"part {part} is {(result.part1, result.part2)[part - 1]}, not {came}"
                )
            if found := self.slips_for(part, answer):
                faults.append(f"likely slip: {'; or else '.join(found)}")
        return faults

    def answers_of(self, layout: Layout) -> dict[int, int | None]:
        part1, part2 = prod(corner_ids(layout)), None
        if self.puzzle.kind == "jigsaw":
            part2 = best_hunt(joined(self.puzzle, layout), self._monster).roughness
        return {1: part1, 2: part2}

    def checkpoints(self) -> dict[str, object]:
        """What a program should find on its way."""
        keys = ["part1", "part2", "corners", "monsters", "filled", "dots"]
        keys += ["picture"] if self.puzzle.kind == "fold" else []
        return {key: value for key in keys if (value := getattr(self.result, key)) is not None}

    @property
    def monsters_overlap(self) -> bool:
        monsters, total = self.result.monsters, self.result.filled or 0
        return bool(monsters and total - monsters * len(filled(self._monster)) != self.result.part2)

    @cached_property
    def _monster(self) -> Picture:
        with requesting(self.puzzle, self.options, "mark") as request:
            return request.pattern[0]

    @cached_property
    def _other_answers(self) -> tuple[list[dict[int, int | None]], bool]:
        """The answers of each layout that is as good as ours, and whether that is all of them."""
        size = size_of(self.result.layout or [[]])
        options = replace(self.options, solver=None, best=False, size=size)
        watch, answers = self.watch.aside("mark", SECONDS), list[dict[int, int | None]]()
        listing = Watch(watch.remaining / 2)  # which leaves time to look at what is listed
        count = run_count(self.puzzle, options, listing, MOST_LAYOUTS, layouts=True)
        with requesting(self.puzzle, options, "mark") as request:
            problem = request.problem_on(size)
        try:
            for layout in watch.each(count.layouts or ()):
                if problem.merit(layout) >= self.result.merit:
                    answers.append(self.answers_of(layout))
        except OutOfTime:
            return answers, False
        return answers, count.complete


def with_mine(marker: Marker, answers: Sequence[str], parts: Sequence[int]) -> Result:
    """Our result, with what `--mine` has to say about each answer."""
    result, remarks, hints = marker.result, list[str](), list[str | None]()
    if result.part1 is None or result.status == "disagreement":
        return warned(result, "--mine needs an answer to compare yours with, and there is none")
    for answer in answers:
        ours = [part for part in parts if marker.is_ours(part, answer)]
        verdicts = {part: marker.is_right({part: answer}) for part in ours or parts}
        if right := [f"part {part}" for part, verdict in verdicts.items() if verdict]:
            remarks.append(f"{answer} is right for {' and '.join(right)}")
            continue
        hints.append(None)
        remarks.append(f"{answer} is not our answer")
        with suppress(OutOfTime), marker.watch.enforced():
            hint = "; or else ".join(x for part in parts for x in marker.slips_for(part, answer))
            hints[-1] = hint or None
            remarks[-1] = (
                f"{answer} is what this slip gives: {hint}" if hint else remarks[-1] + _NO_SLIP
            )
        if None in verdicts.values():
            result = warned(result, f"we could not rule out that another layout gives {answer}")
    if marker.monsters_overlap:
        result = warned(result, slips.OVERLAP)
    mine = {"right": not hints, "hint": next(iter(hints), None)}
    return replace(result, mine=mine, remarks=remarks)
