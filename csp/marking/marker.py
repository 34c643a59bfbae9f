"""Mark a user's answers against our own result: are they right, and if not, how are they wrong?

A "slip" is a well-known mistake, such as adding the corners' ids; see `csp.marking.slips`. A
"drawing" is a fold's part 2 given as ASCII art instead of letters. `with_mine` serves `csp solve
--mine`, with which users check their own answers.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf, prod
from typing import Any

from csp.api import requesting, run_count, run_solve
from csp.base.errors import plural
from csp.base.grid import Layout, Mismatch, Picture, Size, corner_ids, filled, size_of
from csp.base.watch import OutOfTime, Watch, Work
from csp.jigsaw.monsters import best_hunt, joined
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import Undecided, ask
from csp.jigsaw.verifier import broken_seams
from csp.jobs import budgets
from csp.marking import slips, wording
from csp.marking.drawings import Dots, Drawing, cropped, find_drawing
from csp.marking.output import normalised
from csp.options import Options
from csp.reading import Puzzle
from csp.result import DECIDED, Result, warned
from csp.result.tallies import Count

# The limit on enumerating an ambiguous puzzle's other layouts, whose answers are also right.
MOST_LAYOUTS = 10_000

_OF_ANOTHER_LAYOUT = " of another valid layout"
_BUT_THE_PUZZLE_MEANS_OURS = ", but the puzzle means the one with the most monsters, as above"

Answers = Mapping[int, object]  # keyed by the part, 1 or 2
SlipTable = dict[str, set[int | Dots]]  # for each slip, the answers that it can give


@dataclass(frozen=True)
class Marker:
    """Holds our own result for a puzzle, and marks other people's answers against that result."""

    puzzle: Puzzle
    options: Options
    result: Result
    watch: Watch
    _slip_tables: dict[int, SlipTable] = field(default_factory=dict, init=False, repr=False)
    _problems: dict[Size, Problem] = field(default_factory=dict, init=False, repr=False)
    _listing: list[Count] = field(default_factory=list, init=False, repr=False)  # made just once

    # Right or wrong

    def expected(self, part: int) -> int | str | None:
        return self.result.part1 if part == 1 else self.result.part2

    def wants_letters(self, part: int) -> bool:
        """Part 2 of a fold is letters, or a drawing of them. Every other answer is a number."""
        return part == 2 and self.puzzle.kind == "fold"

    def is_right(self, answers: Answers) -> bool | Undecided:
        """Whether our layout, or one that does not fall short of it, gives these answers."""
        if all(self.is_ours(part, answer) for part, answer in answers.items()):
            return True
        if not self._may_have_other_layouts:
            return False
        given = {part: normalised(answer) for part, answer in answers.items()}
        return ask(partial(self._another_layout_gives, given), budgets.OTHER_ANSWERS, self.watch)

    def shortfall(self, layout: Layout, watch: Watch) -> str | Undecided | None:
        """How a layout that obeys the rules is worse than ours, worded to follow "its layout"."""
        ours, board = self.result, size_of(layout)
        if ours.status in DECIDED and ours.size and sorted(board) != sorted(ours.size):
            return f"is on the {board} board, and this comparison is on the {Size(*ours.size)}"
        problem = self._problem_on(board)
        merit: tuple[float, ...] = problem.merit(layout)
        if self.options.constraints:  # only CP-SAT can see these, so it is given the layout as pins
            result = self.pinned_to(layout, board, watch)
            if isinstance(result, Undecided):
                return result
            if result.status == "infeasible":
                return (
                    f"breaks {', '.join(x for x in result.conflict or () if x not in result.rules)}"
                )
            merit = result.merit
        if ours.status == "infeasible":
            return f"is valid, and {ours.solver} says that none is"
        damage = _damage(broken_seams(problem, layout))
        if ours.layout is None:
            return Undecided() if merit or any(damage) else None
        if damage > (our_damage := _damage(ours.broken or [])):
            return f"has {_in_words(damage)}, and {ours.solver}'s has {_in_words(our_damage)}"
        if merit < ours.merit:
            return f"does worse on the goal than {ours.solver}'s"
        return Undecided() if merit and not ours.optimal else None

    def pinned_to(self, layout: Any, board: Size, watch: Watch) -> Result | Undecided:
        """Our result with every tile pinned as in a layout. Bare ids leave the poses free."""
        pinned = replace(self.options, pins=(*self.options.pins, layout), size=board, check=False)
        result = ask(partial(run_solve, self.puzzle, pinned), budgets.OTHER_ANSWERS, watch)
        if isinstance(result, Undecided) or result.status not in DECIDED:
            return Undecided()
        return result

    def is_ours(self, part: int, answer: object) -> bool:
        """Whether an answer equals ours. Unlike `is_right`, this ignores other layouts."""
        return self._comparable(part, answer) in self._right_forms(part)

    def drawing_in(self, part: int, answer: object) -> Drawing | None:
        """Find the drawing in an answer, which may be a text or a list of rows."""
        if isinstance(answer, Drawing):
            return answer
        if not self.wants_letters(part) or not self.result.picture:
            return None
        text, ours = as_text(answer), self.result.picture
        if text.split() == list(ours):  # it may be too large or too sparse to pass for letters
            return Drawing(cropped(filled(ours)), tuple(ours))
        return find_drawing(text, ours)

    def answers_of(self, layout: Layout) -> dict[int, int | None]:
        roughness = None
        if self.puzzle.kind == "jigsaw":
            roughness = best_hunt(joined(self.puzzle, layout), self._monster).roughness
        return {1: prod(corner_ids(layout)), 2: roughness}

    def checkpoints(self) -> dict[str, object]:
        """Give the answers and intermediate values that a correct program finds."""
        keys = ["part1", "part2", "corners", "monsters", "filled", "dots"]
        if self.puzzle.kind == "fold":
            keys.append("picture")
        values = {key: getattr(self.result, key) for key in keys}
        return {key: value for key, value in values.items() if value is not None}

    # How an answer is wrong

    def faults(self, wrong: Answers) -> list[str]:
        """Describe each wrong answer, and then list the slips that would give it."""
        lines = []
        for part, answer in wrong.items():
            lines += self.facts(part, answer)
            lines += wording.ways_to_get(self.leads_for(part, answer))
        return lines

    def facts(self, part: int, answer: object) -> list[str]:
        """Say what was expected and what was given. For a drawing, further lines show it."""
        start = f"part {part}: expected {self.expected_in_words(part)}, got"
        drawing = self.drawing_in(part, answer)
        if drawing and self.result.picture:
            phrase, *rows = wording.compared_drawing(drawing, self.result.picture)
            return [f"{start} {phrase}", *rows]
        distance = self.distance(part, answer)
        if distance:
            return [f"{start} {wording.abridged(str(normalised(answer)))}, which is {distance}"]
        text = as_text(answer)
        if self.wants_letters(part) and "\n" in text.strip():
            return [f"{start} output that ends like this", *wording.last_rows(text)]
        return [f"{start} {wording.quoted_end(text)}"]

    def distance(self, part: int, answer: object) -> str | None:
        """Say how far off a wrong number is: "30 too high, as if 2 monsters were missed"."""
        excess = self.excess(part, answer)
        if not excess:
            return None
        direction = "too high" if excess > 0 else "too low"
        if part == 1 and self.puzzle.kind != "fold":
            return direction  # the difference of two products tells nothing
        missed = self.monsters_missed(part, answer)
        if missed:
            return f"{abs(excess)} {direction}, {wording.miscounted_monsters(missed)}"
        return f"{abs(excess)} {direction}"

    def excess(self, part: int, answer: object) -> int | None:
        """Give the answer minus ours, or None unless both are numbers."""
        theirs, ours = normalised(answer), self.expected(part)
        if isinstance(theirs, int) and isinstance(ours, int):
            return theirs - ours
        return None

    def monsters_missed(self, part: int, answer: object) -> int:
        """Give how many missed monsters would explain a wrong part 2, or 0 if no number would.

        A negative result means that too many monsters were counted.
        """
        excess = self.excess(part, answer)
        if part != 2 or not excess or not self.result.monsters:
            return 0
        missed, remainder = divmod(excess, len(filled(self._monster)))
        return missed if remainder == 0 and abs(missed) <= self.result.monsters else 0

    def slips_for(self, part: int, answer: object) -> list[str]:
        """The known slips that give exactly this wrong answer."""
        given = self._comparable(part, answer)
        return [slip for slip, answers in self._slip_table(part).items() if given in answers]

    def leads_for(self, part: int, answer: object) -> list[str]:
        """The slips that are worth offering on the evidence of this one answer."""
        return [slip for slip in self.slips_for(part, answer) if slip not in slips.SCANS]

    def rules_out(self, slip: str, part: int, wrong: Answers) -> bool:
        """Whether a solver's answer to this part proves that the solver does not have the slip.

        `wrong` holds the solver's wrong answers. A part that is absent was answered correctly.
        """
        possible = self._slip_table(part).get(slip)
        if possible is None:
            return False
        if part in wrong:
            return self._comparable(part, wrong[part]) not in possible
        return possible.isdisjoint(self._right_forms(part))

    @property
    def monsters_overlap(self) -> bool:
        if not self.result.monsters or self.result.filled is None:
            return False
        pixels_if_apart = self.result.monsters * len(filled(self._monster))
        part2_if_apart = self.result.filled - pixels_if_apart  # `filled` counts the picture's `#`
        return part2_if_apart != self.result.part2

    # Helpers

    def _comparable(self, part: int, answer: object) -> int | str | Dots:
        """Normalize an answer to a number, an upper-case text or a drawing's dots."""
        drawing = self.drawing_in(part, answer)
        return drawing.dots if drawing else normalised(answer)

    def _right_forms(self, part: int) -> list[int | str | Dots | None]:
        """List the accepted forms of our answer. A fold's part 2 may be letters or dots."""
        if self.wants_letters(part) and self.result.picture:
            return [self.expected(part), cropped(filled(self.result.picture))]
        return [self.expected(part)]

    def expected_in_words(self, part: int) -> str:
        if self.expected(part) is not None:
            return str(self.expected(part))
        return "our picture" if self.wants_letters(part) else "no answer"

    def _slip_table(self, part: int) -> SlipTable:
        if part not in self._slip_tables:
            table: SlipTable = {}
            for answer, slip in self._known_slips(part):
                table.setdefault(slip, set()).add(answer)
            self._slip_tables[part] = table
        return self._slip_tables[part]

    def _known_slips(self, part: int) -> slips.Slips:
        puzzle, result = self.puzzle, self.result
        if not self.wants_letters(part):
            yield from slips.figures(puzzle)
        other_answer = result.part2 if part == 1 else result.part1
        if isinstance(other_answer, int):
            yield other_answer, slips.SWAPPED
        if puzzle.kind == "fold":
            if part == 1:
                yield from slips.count_slips(puzzle)
            elif result.picture:
                yield from slips.drawing_slips(puzzle, result.picture)
        elif puzzle.has_pixels and result.layout:
            if part == 1:
                yield from slips.corner_slips(puzzle, result.corners or [])
            else:
                yield from slips.sea_slips(puzzle, result.layout, self._monster)

    @cached_property
    def _monster(self) -> Picture:
        with requesting(self.puzzle, self.options, "mark") as request:
            monster, _warnings = request.pattern
            return monster

    @property
    def _may_have_other_layouts(self) -> bool:
        is_solved_jigsaw = self.puzzle.kind != "fold" and self.result.status == "solved"
        return is_solved_jigsaw and not self.result.unique

    def _problem_on(self, board: Size) -> Problem:
        if board not in self._problems:
            with requesting(self.puzzle, self.options, "mark") as request:
                self._problems[board] = request.problem_on(board)
        return self._problems[board]

    def _another_layout_gives(self, given: Answers, watch: Watch) -> bool | Undecided:
        if not self._listing:
            options = replace(
                self.options, solver=None, best=False, size=Size(*self.result.size or ())
            )
            half = watch.for_part("list", work=watch.work_left / 2)  # the rest is for the answers
            self._listing.append(run_count(self.puzzle, options, half, MOST_LAYOUTS, layouts=True))
        [count] = self._listing
        is_complete = count.complete
        for layout in watch.ticking(count.layouts or ()):
            if given.get(1) not in (None, prod(corner_ids(layout))):
                continue
            watch.spend(Work.LAID_TILE * size_of(layout).area)
            if given.items() <= self.answers_of(layout).items():
                # The count has kept to the rules and constraints, so only a goal is left to test.
                shortfall = self.shortfall(layout, watch) if self.result.merit else None
                if shortfall is None:
                    return True
                is_complete &= not isinstance(shortfall, Undecided)
        return False if is_complete else Undecided()


def _damage(broken: list[Mismatch]) -> tuple[int, int]:
    """What `--best` minimises: the broken seams, and then the pixels that differ."""
    return len(broken), sum(len(seam.pixels) for seam in broken)


def _in_words(damage: tuple[int, int]) -> str:
    seams, pixels = damage
    return plural(seams, "broken seam") + (f" ({plural(pixels, 'pixel')})" if pixels else "")


def as_text(answer: object) -> str:
    """Turn an answer into text. A list or an array becomes one line for each of its rows."""
    rows = answer.tolist() if hasattr(answer, "tolist") else answer
    if not isinstance(rows, list | tuple):
        return str(answer)
    return "\n".join(map(_as_line, rows))


def _as_line(row: object) -> str:
    pixels = row.tolist() if hasattr(row, "tolist") else row
    if not isinstance(pixels, list | tuple):
        return str(row)
    return "".join({"True": "#", "False": "."}.get(str(pixel), str(pixel)) for pixel in pixels)


def with_mine(marker: Marker, answers: Sequence[str], parts: Sequence[int], file: str) -> Result:
    """Give our result, with a remark added on each of the user's `--mine` answers.

    The user does not say which part an answer is for, so each is tried against all of `parts`.
    """
    result = marker.result
    if result.part1 is None or result.status == "disagreement":
        return warned(result, "--mine needs an answer to compare yours with, and there is none")
    remarks = []
    hints = []  # one for each answer that is not right
    is_roughness_wrong = False
    for answer in answers:
        verdicts = _verdicts(marker, answer, parts)
        right_parts = [f"part {part}" for part, is_right in verdicts.items() if is_right is True]
        if right_parts:
            remark = f"{answer} is right for {' and '.join(right_parts)}"
            if not any(marker.is_ours(part, answer) for part in parts):
                remark += _OF_ANOTHER_LAYOUT
                # With no goal there is no merit, so seeking monsters was our own tie-break.
                if result.seeks_monsters and not result.merit:
                    remark += _BUT_THE_PUZZLE_MEANS_OURS
            remarks.append(remark)
            continue
        remark, hint = f"{answer} is not our answer", None
        with suppress(OutOfTime), marker.watch.enforced():
            part = _part_meant(marker, answer, parts)
            remark, hint = _remark_and_hint(marker, answer, part)
            is_roughness_wrong |= part == 2 and marker.excess(part, answer) is not None
        remarks.append(remark)
        hints.append(hint)
        if any(isinstance(verdict, Undecided) for verdict in verdicts.values()):
            result = warned(result, f"we could not rule out that another layout gives {answer}")
    if is_roughness_wrong:
        remarks.append(wording.pointer_to_verify(file))
    if marker.monsters_overlap:
        result = warned(result, slips.OVERLAP)
    are_all_right = not hints
    mine = {"right": are_all_right, "hint": hints[0] if hints else None}
    return replace(result, mine=mine, remarks=remarks)


def _verdicts(marker: Marker, answer: str, parts: Sequence[int]) -> dict[int, bool | Undecided]:
    """Map each part to whether the answer is right. Our own answers are tried first, for speed."""
    matching = [part for part in parts if marker.is_ours(part, answer)]
    if matching:
        return dict.fromkeys(matching, True)
    return {part: marker.is_right({part: answer}) for part in parts}


def _remark_and_hint(marker: Marker, answer: str, part: int) -> tuple[str, str | None]:
    """Give (remark, hint) for a wrong answer. The remark says how far off it is, and any slips.

    The hint is the same text if a slip or a miscount of monsters explains the answer, or else None.
    """
    distance = marker.distance(part, answer)
    fact = f"for part {part}, {answer} is {distance}" if distance else f"{answer} is not our answer"
    if not marker.slips_for(part, answer) and not marker.monsters_missed(part, answer):
        return f"{fact}, and no known slip gives it", None
    ways = wording.ways_to_get(marker.leads_for(part, answer))
    offers = [way[0].upper() + way[1:] for way in ways]
    remark = ". ".join([fact, *offers])
    return remark, remark


def _part_meant(marker: Marker, answer: str, parts: Sequence[int]) -> int:
    """Guess which part a wrong answer was meant for.

    Parts for which a slip gives the answer are preferred. Among those, the guess is the part whose
    right answer has the closest number of digits.
    """

    def difference_in_digits(part: int) -> float:
        if marker.excess(part, answer) is None:
            return inf
        return abs(len(str(normalised(answer))) - len(str(marker.expected(part))))

    explained = [part for part in parts if marker.slips_for(part, answer)]
    return min(explained or parts, key=difference_in_digits)
