"""Make a fold puzzle by writing a word and unfolding it."""

from random import Random

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import filled
from csp.base.limits import check_range
from csp.base.scenes import Dot
from csp.fold.letters import GLYPHS, HEIGHT, PITCH
from csp.fold.sheet import Fold, Sheet
from csp.generate.case import Case

MOST_FOLDS = 200  # keeps coordinates well inside the limit on digits
MOST_LETTERS = 1000
DOTS_A_LETTER = 112  # real inputs have about 900 for eight


def fold(
    text: str = "HELLO", *, folds: int = 12, dots: int | None = None, seed: int | None = 0
) -> Case:
    """Give a `Case` whose `dots` spell a `text` after so many `folds`, drawn from a `seed`."""
    seed = check_range("seed", seed, 0) or 0
    word, random = str(text).upper(), Random(seed)
    sheet = _written(word)
    folds = check_range("folds", folds, 1, MOST_FOLDS) or 1
    most = min(len(sheet) << folds, limits.DOTS.most)
    wanted = check_range("dots", dots, len(sheet), most) or min(DOTS_A_LETTER * len(word), most)

    size = {"x": PITCH * len(word), "y": HEIGHT}
    made: list[Fold] = []
    for left, axis in zip(range(folds, 0, -1), _axes(folds)[::-1], strict=True):
        part1 = len(sheet)
        # Grow evenly, but never so slowly that doubling could not catch up.
        even = round(len(sheet) * (wanted / len(sheet)) ** (1 / left))
        count = min(2 * len(sheet), max(even, -(-wanted >> (left - 1))))
        made.append(Fold(axis, size[axis]))
        sheet = _unfolded(sheet, made[-1], count, random)
        size[axis] = 2 * size[axis] + 1
    random.shuffle(sheet)
    puzzle = Sheet(tuple(sheet), tuple(made[::-1]))
    return Case(f"fold-{word}-seed-{seed}", puzzle, part1, word, fair=True)


def _written(word: str) -> list[Dot]:
    if not 0 < len(word) <= MOST_LETTERS or not set(word) <= GLYPHS.keys():
        known = "".join(sorted(GLYPHS))
        raise InputError(f"cannot write {excerpt(word)}: use 1 to {MOST_LETTERS} of {known}")
    return [
        (PITCH * place + x, y)
        for place, letter in enumerate(word)
        for y, x in filled(GLYPHS[letter])
    ]


def _axes(folds: int) -> str:
    """Alternate, and end with two more along y, as real inputs do."""
    return ("xy" * folds)[: max(folds - 2, 0)] + "yy"[:folds]


def _unfolded(dots: list[Dot], fold: Fold, count: int, random: Random) -> list[Dot]:
    """`count` dots that fold onto these: some show on both halves, the rest on either."""
    random.shuffle(dots)
    at, doubled = fold.at, count - len(dots)
    mirrored = [(2 * at - x, y) if fold.axis == "x" else (x, 2 * at - y) for x, y in dots]
    pairs = zip(dots[doubled:], mirrored[doubled:], strict=True)
    return [*dots[:doubled], *mirrored[:doubled], *(random.choice(pair) for pair in pairs)]
