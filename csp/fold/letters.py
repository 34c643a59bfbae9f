"""Crop dots to a picture, and read it: every glyph, or nothing."""

from collections.abc import Collection

from advent_of_code_ocr.characters import ALPHABET_6

from csp.base.grid import Picture, Size
from csp.base.scenes import Dot

PITCH, HEIGHT = 5, 6

# The library ignores the gap after a glyph. Here it counts, so a stray dot there spoils the word.
_NARROW: dict[tuple[str, ...], str] = {
    tuple(f"{row}." for row in art.split()): letter for art, letter in ALPHABET_6.items()
}
# The puzzles' Y reaches into that gap.
_WIDE_Y = ("#...#", "#...#", ".#.#.", "..#..", "..#..", "..#..")
LETTERS = {**_NARROW, _WIDE_Y: "Y"}
GLYPHS = {letter: glyph for glyph, letter in LETTERS.items()}


def extent(dots: Collection[Dot]) -> Size:
    xs, ys = [x for x, _ in dots], [y for _, y in dots]
    return Size(max(ys) - min(ys) + 1, max(xs) - min(xs) + 1)


def cropped(dots: Collection[Dot]) -> list[str]:
    left, top = min(x for x, _ in dots), min(y for _, y in dots)
    height, width = extent(dots)
    pixels = bytearray(b"." * (height * width))
    for x, y in dots:
        pixels[(y - top) * width + x - left] = ord("#")
    flat = pixels.decode()
    return [flat[start : start + width] for start in range(0, len(flat), width)]


def read_letters(picture: Picture) -> str | None:
    if len(picture) != HEIGHT:
        return None
    for margin in ("", "."):  # cropping takes the blank first column off a leading I
        rows = [margin + row for row in picture]
        glyphs = [
            tuple(row[start : start + PITCH].ljust(PITCH, ".") for row in rows)
            for start in range(0, len(rows[0]), PITCH)
        ]
        if all(glyph in LETTERS for glyph in glyphs):
            return "".join(LETTERS[glyph] for glyph in glyphs)
    return None
