"""The one text layer: bytes as people save them in, clean numbered lines out."""

import json
import os
import re
import sys
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import charset_normalizer

from csp.base import limits
from csp.base.errors import InputError, excerpt

FilePath = str | os.PathLike[str]
STDIN = "-"

# With their rank. Latin-1 reads any bytes, so a comment in some other code page does no harm.
_ENCODINGS = {"ascii": 0, "utf_8": 0, "cp1252": 1, "latin_1": 2} | dict.fromkeys(
    ("utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"), 3
)
_LOOKALIKES = (
    ("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]", " "),
    ("[\ufeff\u200b-\u200f\u2060]", ""),
    ("[\x85\u2028\u2029]", "\n"),
)
_FENCE = r"(?m)^[ \t]*(?:`{3,}+|~{3,}+)[ \t]*+[\w+-]*+[ \t]*+$"


class Text(NamedTuple):
    """A file's lines. `lines[n - 1]` is line n; indentation is kept, and fences are blank."""

    name: str | None
    lines: list[str]

    def numbered(self, after: int = 0) -> Iterator[tuple[int, str]]:
        """The lines that hold something, trimmed, each with its number."""
        trimmed = map(str.strip, islice(self.lines, after, None))
        return filter(itemgetter(1), enumerate(trimmed, after + 1))

    def first(self) -> tuple[int, str]:
        """The first numbered line; an empty line 1 if there is none."""
        return next(self.numbered(), (1, ""))

    def error(self, number: int, cause: str) -> InputError:
        """An error about a line, which it quotes."""
        return InputError(f"{cause}: {self.quote(number)}", self.name, number)

    def warning(self, number: int, remark: str) -> str:
        return str(self.error(number, remark))

    def quote(self, number: int) -> str:
        return excerpt(self.lines[number - 1].strip())

    def integer(self, number: int, digits: str) -> int:
        """The value of digits found on a line."""
        if len(digits) > limits.DIGITS.most:
            limits.DIGITS.check(len(digits.lstrip("+-")), self.name, number)
        return int(digits)


TextSource = str | os.PathLike[str] | Text


def as_text(source: TextSource, name: str | None = None) -> Text:
    """A string is the text itself; a path object names a file."""
    if isinstance(source, Text):
        return source
    if isinstance(source, str):
        return from_string(source, name)
    if isinstance(source, os.PathLike):
        return from_file(source)
    raise InputError(f"a text or a path is needed, not {type(source).__name__}")


def from_file(path: FilePath) -> Text:
    return from_bytes(read_bytes(path), os.fspath(path))


def read_bytes(path: FilePath) -> bytes:
    """The bytes of a file or of standard input, never many more than the limit."""
    name, most = os.fspath(path), limits.FILE_BYTES.most + 1
    if name == STDIN and sys.stdin is None:
        raise InputError("standard input is closed", name)
    if name != STDIN and os.path.isdir(name):
        raise InputError("is a folder, not a file", name)
    try:
        if name == STDIN:
            data = sys.stdin.buffer.read(most)
        else:
            with open(name, "rb") as file:
                data = file.read(most)
    except FileNotFoundError:
        raise InputError("no such file", name) from None
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot be read: {reason}", name) from None
    limits.FILE_BYTES.check(len(data), name)
    return data


def from_bytes(data: bytes, name: str | None) -> Text:
    limits.FILE_BYTES.check(len(data), name)
    # The threshold is off, since rows of `#` and `.` look like noise to a test made for prose.
    # Nor is a comment such as `coding: latin-1` believed: an editor saves the file as it likes.
    found = charset_normalizer.from_bytes(
        data, cp_isolation=list(_ENCODINGS), threshold=100, preemptive_behaviour=False
    )
    readings = [each for reading in found for each in (reading, *reading.submatch)]
    return from_string(str(min(readings, key=_unlikeliness, default="\0")), name)


def _unlikeliness(reading: charset_normalizer.CharsetMatch) -> tuple[bool, int, int]:
    """The library's own ranking is for prose, and takes many a small pattern for UTF-16."""
    text = str(reading)
    return "\0" in text, _ENCODINGS[reading.encoding], -len(text.encode("ascii", "ignore"))


def from_string(text: str, name: str | None) -> Text:
    limits.FILE_BYTES.check(len(text), name)
    if "\0" in text:
        raise InputError("is a binary file, not text", name, 1)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        for lookalike, plain in _LOOKALIKES:
            text = re.sub(lookalike, plain, text)
    text = text.replace("\f", " ").replace("\v", " ")
    limits.LINES.check(text.count("\n"), name)
    if "```" in text or "~~~" in text:
        text = re.sub(_FENCE, "", text)
    result = Text(name, text.split("\n"))
    _refuse_web_page(result)
    return result


def _refuse_web_page(text: Text) -> None:
    number, first = text.first()
    start = first[:200].lower()
    if "please log in" in start or start.startswith("puzzle inputs differ by user"):
        raise text.error(number, "this is the site's login reply; log in and save the input again")
    if start.startswith(("<!doctype", "<html", "<head", "<body", "<pre", "<?xml", "<!--")):
        raise text.error(number, "this is an HTML page; save the input as plain text")


def read_json(text: Text) -> object:
    """Within our limits, and with its errors at their line."""
    number, _ = text.first()
    source = "\n".join(line.strip() for line in text.lines)
    limits.JSON_VALUES.check(sum(map(source.count, ",[{")), text.name)
    try:
        return json.loads(source, parse_int=lambda digits: text.integer(number, digits))
    except json.JSONDecodeError as error:
        raise text.error(error.lineno, f"not valid JSON ({error.msg})") from None
    except RecursionError:
        raise text.error(number, "the JSON is nested too deeply") from None
