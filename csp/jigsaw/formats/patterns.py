"""Read the shape to hunt for: `#` must be set, and a space or `.` is anything."""

from csp.base import limits
from csp.base.errors import InputError
from csp.base.text import Text


def read_pattern(text: Text) -> tuple[list[str], list[str]]:
    """The pattern's rows, and any warnings about it."""
    for number, line in text.numbered():
        if stray := "".join(line.split()).strip("#."):
            cause = f"stray character '{stray[0]}'; a pattern holds only #, . and spaces"
            raise text.error(number, cause)
    drawn = [number for number, _ in text.numbered()]
    if not any("#" in line for line in text.lines):
        raise InputError("a pattern needs at least one #", text.name, 1)
    limits.PATTERN_SIZE.check(len(drawn), text.name, drawn[-1])

    lines = {n: text.lines[n - 1].expandtabs() for n in drawn}
    indent = min(len(line) - len(line.lstrip()) for line in lines.values())
    width = max(len(line.rstrip()) for line in lines.values()) - indent
    limits.PATTERN_SIZE.check(width, text.name, drawn[0])

    rows, warnings = [], list[str]()
    for number in range(drawn[0], drawn[-1] + 1):
        line = text.lines[number - 1].expandtabs()[indent:]
        if line.strip() or len(line) >= width:  # a full row of spaces is drawn on purpose
            rows.append("".join("#" if char == "#" else "." for char in line[:width].ljust(width)))
            limits.PATTERN_SIZE.check(len(rows), text.name, number)
        elif not warnings:
            remark = "blank lines in a pattern are skipped; draw an empty row with dots"
            warnings.append(str(InputError(remark, text.name, number)))
    return rows, warnings
