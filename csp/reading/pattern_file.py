"""Read a pattern: a shape, such as the sea monster, to search for in the joined picture.

A `#` in the pattern must lie on a `#` of the picture. A space or a `.` matches any pixel.
"""

from csp.base import limits
from csp.base.errors import InputError
from csp.base.text import Text


def read_pattern(text: Text) -> tuple[list[str], list[str]]:
    """Give the pattern as equally long rows of `#` and `.`, and any warnings about it."""
    _check_characters(text)
    drawn_numbers = [number for number, _ in text.numbered()]  # of the lines that are not blank
    first, last = drawn_numbers[0], drawn_numbers[-1]
    limits.PATTERN_SIZE.check(len(drawn_numbers), text.name, last)

    drawn_lines = [text.line(number).expandtabs() for number in drawn_numbers]
    indent = min(len(line) - len(line.lstrip()) for line in drawn_lines)
    width = max(len(line.rstrip()) for line in drawn_lines) - indent
    limits.PATTERN_SIZE.check(width, text.name, first)

    rows = []
    warnings: list[str] = []
    for number in range(first, last + 1):
        line = text.line(number).expandtabs()[indent:]
        # A blank line counts as a row only if its spaces fill the pattern's width.
        is_row = bool(line.strip()) or len(line) >= width
        if is_row:
            rows.append(_as_row(line, width))
            limits.PATTERN_SIZE.check(len(rows), text.name, number)
        elif not warnings:  # warn only once
            remark = "blank lines in a pattern are skipped; draw an empty row with dots"
            warnings.append(str(InputError(remark, text.name, number)))  # adds the file and line
    return rows, warnings


def _check_characters(text: Text) -> None:
    for number, line in text.numbered():
        for char in line:
            if char not in "#." and not char.isspace():
                cause = f"stray character '{char}'; a pattern holds only #, . and spaces"
                raise text.error(number, cause)
    if not any("#" in line for line in text.lines):
        raise InputError("a pattern needs at least one #", text.name, 1)


def _as_row(line: str, width: int) -> str:
    """Cut or pad a line to the width, with dots for its spaces."""
    fitted = line[:width].ljust(width)
    return "".join("#" if char == "#" else "." for char in fitted)
