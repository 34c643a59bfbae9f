"""Phrases that `Marker` uses to describe a wrong answer, and how it differs from ours."""

import os
import shlex
import sys
from collections.abc import Sequence
from subprocess import list2cmdline

from csp.base.errors import EXCERPT_LENGTH, plural
from csp.base.grid import Picture, filled
from csp.marking.drawings import Dots, Drawing
from csp.marking.slips import FIGURES

_QUOTED_ROWS = 8  # enough for a drawing, with a line or two after it
_QUOTED_WIDTH = 200
_MOST_SHIFT = 3  # a drawing is shifted by up to this many columns to align it with ours


def quoted_end(text: str) -> str:
    """Quote the end of a text, where its answer is, on one line and without any drawing."""
    lines = [line for line in text.splitlines() if any(map(str.isalnum, line))]
    words = " ".join(" ".join(lines or [text]).split())
    return f"'{abridged(words)}'" if words else "nothing"


def quoted_line(line: str, answer: object) -> str:
    """Quote a line, or as much of a long one as lies around the answer."""
    line = line.strip()
    start = max(0, line.find(str(answer)) - _QUOTED_WIDTH // 2) if len(line) > _QUOTED_WIDTH else 0
    end = start + _QUOTED_WIDTH
    return f"'{'...' if start else ''}{line[start:end]}{'...' if line[end:] else ''}'"


def abridged(text: str) -> str:
    """Shorten a long text by cutting off its start."""
    return text if len(text) <= EXCERPT_LENGTH else f"...{text[-EXCERPT_LENGTH:]}"


def last_rows(text: str) -> list[str]:
    """The end of a text as it was printed, for a drawing that we could not read."""
    rows = text.strip("\n").splitlines()[-_QUOTED_ROWS:]
    return [row[:_QUOTED_WIDTH] for row in rows]


def miscounted_monsters(missed: int) -> str:
    """Word a miscount of monsters. If `missed` is negative, too many were counted."""
    monsters = "one monster" if abs(missed) == 1 else f"{abs(missed)} monsters"
    were = "was" if abs(missed) == 1 else "were"
    if missed > 0:
        return f"as if {monsters} {were} missed"
    return f"as if {monsters} too many {were} counted"


def ways_to_get(slips: Sequence[str]) -> list[str]:
    """Offer each slip as only a possible cause, since one wrong answer cannot prove its cause."""
    figures = [slip for slip in slips if slip in FIGURES]
    slips = [slip for slip in slips if slip not in FIGURES]
    first = [f"one way to get that: {slip}" for slip in slips[:1]]
    return figures + first + [f"another way: {slip}" for slip in slips[1:]]


def pointer_to_verify(file: str) -> str:
    """One number cannot tell a bad assembly from a bad hunt for monsters, but the picture can."""
    join = list2cmdline if sys.platform == "win32" else shlex.join
    command = join(["csp", "verify", file, "picture.txt"])
    return (
        "to see whether the joining or the hunt for monsters is wrong, save your joined picture of "
        f"{os.path.basename(file)} as picture.txt and run `{command}`"
    )


def compared_drawing(drawing: Drawing, picture: Picture) -> list[str]:
    """A phrase for how a drawing differs from our picture, and then lines that show it."""
    how = "as it was printed" if drawing.is_as_printed else "as we read it"
    if len(drawing.rows) > len(picture):
        return [f"a drawing of more than {len(picture)} rows, shown {how}", *drawing.rows]
    ours = frozenset(filled(picture))
    theirs = _aligned(drawing.dots, ours)
    too_many = plural(len(theirs - ours), "dot") if theirs - ours else "no dot"
    missing = len(ours - theirs) or "none"
    heading = "+ is a dot too many, - a missing one"
    marks = _marked_rows(ours, theirs, len(picture))
    width = max(len(heading), len(marks[0]))
    lines = [f"{heading:{width}}   yours, {how}"]
    for marked, printed in zip(marks, drawing.rows, strict=True):
        lines.append(f"{marked:{width}}   {printed}")
    return [f"a drawing with {too_many} too many and {missing} missing", *lines]


def _aligned(theirs: Dots, ours: Dots) -> Dots:
    """Shift the user's dots sideways to minimize the Hamming distance from ours."""
    shifts = sorted(range(-_MOST_SHIFT, _MOST_SHIFT + 1), key=abs)
    moved = [frozenset((row, col + shift) for row, col in theirs) for shift in shifts]
    return min(moved, key=lambda dots: len(dots ^ ours))


def _marked_rows(ours: Dots, theirs: Dots, height: int) -> list[str]:
    def mark(row: int, col: int) -> str:
        if (row, col) in theirs:
            return "#" if (row, col) in ours else "+"
        return "-" if (row, col) in ours else "."

    dotted_columns = [col for _, col in ours | theirs]
    columns = range(min(dotted_columns), max(dotted_columns) + 1)
    rows = []
    for row in range(height):
        rows.append("".join(mark(row, col) for col in columns))
    return rows
