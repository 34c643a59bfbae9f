"""Crop the folded dots to a picture, and read the capital letters that it shows."""

from collections.abc import Collection

from advent_of_code_ocr.characters import ALPHABET_6

from csp.base.grid import Picture, Size
from csp.base.scenes import Dot

Glyph = tuple[str, ...]  # the rows of one letter, with the gap that follows it

PITCH = 5  # columns from one letter to the next: four for the letter, and one for the gap
HEIGHT = 6


def _with_gap(drawing: str) -> Glyph:
    """Append the gap, which the library's font omits. A letter with a dot there will not match."""
    return tuple(row + "." for row in drawing.split())


LETTERS = {_with_gap(drawing): letter for drawing, letter in ALPHABET_6.items()}
_WIDE_Y = ("#...#", "#...#", ".#.#.", "..#..", "..#..", "..#..")  # the puzzles' Y fills the gap
LETTERS[_WIDE_Y] = "Y"
GLYPHS: dict[str, Glyph] = {letter: glyph for glyph, letter in LETTERS.items()}


def extent(dots: Collection[Dot]) -> Size:
    """Give the size of the smallest picture that holds all the dots."""
    xs = [x for x, _ in dots]
    ys = [y for _, y in dots]
    return Size(rows=max(ys) - min(ys) + 1, cols=max(xs) - min(xs) + 1)


def cropped(dots: Collection[Dot]) -> list[str]:
    """Draw the dots as rows of `#` and `.`, with no empty margin."""
    left = min(x for x, _ in dots)
    top = min(y for _, y in dots)
    height, width = extent(dots)
    pixels = bytearray(b"." * (height * width))  # row after row
    for x, y in dots:
        row, col = y - top, x - left
        pixels[row * width + col] = ord("#")
    flat = pixels.decode()
    return [flat[start : start + width] for start in range(0, len(flat), width)]


def read_letters(picture: Picture) -> str | None:
    """Give the word that a cropped picture spells, or None unless all of it is letters."""
    if len(picture) != HEIGHT:
        return None
    # The letter I has an empty first column, which cropping removes if the word starts with I.
    with_blank_column = ["." + row for row in picture]
    return _word(picture) or _word(with_blank_column)


def _word(picture: Picture) -> str | None:
    word = ""
    for left in range(0, len(picture[0]), PITCH):
        glyph = tuple(row[left : left + PITCH].ljust(PITCH, ".") for row in picture)
        if glyph not in LETTERS:
            return None
        word += LETTERS[glyph]
    return word
