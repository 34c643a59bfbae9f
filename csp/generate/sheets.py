"""Make a fold puzzle by writing a word and unfolding it."""

from math import ceil
from random import Random

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import filled
from csp.base.limits import check_range
from csp.base.scenes import Dot
from csp.fold.letters import GLYPHS, HEIGHT, PITCH
from csp.fold.sheet import Fold, Sheet
from csp.generate.case import Case, case_name

MOST_FOLDS = 200  # keeps coordinates well inside the limit on digits
MOST_LETTERS = 1000
REAL_LETTERS, REAL_FOLDS = 8, 12  # as in every real input
REAL_ALPHABET = frozenset("ABCEFGHJKLPRUZ")  # the font's other letters are not seen in real inputs
REAL_DOTS = range(700, 1001)  # the real inputs that we know of have 715 to 974
DOTS_PER_LETTER = 112  # real inputs have about 900 dots for eight letters


def fold(
    text: str = "HELLO", *, folds: int = 12, dots: int | None = None, seed: int | None = 0
) -> Case:
    """Give a `Case` of a sheet that spells `text` once it is folded.

    `folds` is the number of folds, and `dots` is the number of dots on the unfolded sheet. The same
    `seed` always gives the same puzzle.
    """
    seed = check_range("seed", seed, 0) or 0
    word = str(text).upper()
    dots_so_far = _written(word)
    folds = check_range("folds", folds, 1, MOST_FOLDS) or 1
    most = min(len(dots_so_far) * 2**folds, limits.DOTS.most)
    usual = min(DOTS_PER_LETTER * len(word), most)
    wanted = check_range("dots", dots, len(dots_so_far), most) or usual

    random = Random(seed)
    extent = {"x": PITCH * len(word), "y": HEIGHT}
    undone: list[Fold] = []
    for axis in reversed(_axes(folds)):
        part1 = len(dots_so_far)  # its last value is the count after the puzzle's first fold
        crease = Fold(axis, extent[axis])
        count = _next_count(len(dots_so_far), wanted, steps_left=folds - len(undone))
        dots_so_far = _unfolded(dots_so_far, crease, count, random)
        undone.append(crease)
        extent[axis] = 2 * extent[axis] + 1
    random.shuffle(dots_so_far)
    puzzle = Sheet(tuple(dots_so_far), tuple(reversed(undone)))
    name = case_name(f"fold-{word}", seed, dots=None if wanted == usual else wanted)
    is_real_word = len(word) == REAL_LETTERS and set(word) <= REAL_ALPHABET
    is_fair = is_real_word and folds == REAL_FOLDS and wanted in REAL_DOTS
    return Case(name, puzzle, part1, word, fair=is_fair)


def _written(word: str) -> list[Dot]:
    """The dots that spell a word in the puzzle's font."""
    if not 0 < len(word) <= MOST_LETTERS or not set(word) <= GLYPHS.keys():
        known = "".join(sorted(GLYPHS))
        raise InputError(f"cannot write {excerpt(word)}: use 1 to {MOST_LETTERS} of {known}")
    return [
        (PITCH * place + x, y)
        for place, letter in enumerate(word)
        for y, x in filled(GLYPHS[letter])
    ]


def _axes(folds: int) -> str:
    """Give each fold's axis. As in real inputs, they alternate and end in "yy": 6 is "xyxyyy"."""
    final_ys = min(folds, 2)
    alternating = ("xy" * folds)[: folds - final_ys]
    return alternating + "y" * final_ys


def _next_count(count: int, wanted: int, steps_left: int) -> int:
    """Choose how many dots to have after one more unfolding, which can at most double `count`.

    The count grows geometrically towards `wanted`. But it always stays high enough that doubling at
    every later step would reach `wanted`.
    """
    steady = round(count * (wanted / count) ** (1 / steps_left))
    least = ceil(wanted / 2 ** (steps_left - 1))
    return min(2 * count, max(steady, least))


def _unfolded(dots: list[Dot], fold: Fold, count: int, random: Random) -> list[Dot]:
    """Undo a fold: give `count` dots that fold onto `dots`.

    Some dots appear on both sides of the line. Each of the others appears on one side, at random.
    """
    random.shuffle(dots)
    if fold.axis == "x":
        mirrored = [(2 * fold.at - x, y) for x, y in dots]
    else:
        mirrored = [(x, 2 * fold.at - y) for x, y in dots]
    doubled = count - len(dots)
    on_both = dots[:doubled] + mirrored[:doubled]
    pairs = zip(dots[doubled:], mirrored[doubled:], strict=True)
    on_either = [random.choice(pair) for pair in pairs]
    return on_both + on_either
