"""Turn a file, bytes or a string into a `Text`: the clean, numbered lines that readers take."""

import json
import os
import re
import sys
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import charset_normalizer
from charset_normalizer import CharsetMatch

from csp.base import limits
from csp.base.errors import InputError, excerpt

FilePath = str | os.PathLike[str]
STDIN = "-"

# Debris from a web page or a word processor. Few texts have any, so these patterns are not compiled
# until their first use.
_ODD_SPACE = "[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]"  # such as the non-breaking space
_INVISIBLE = "[\ufeff\u200b-\u200f\u2060]"  # such as the byte-order mark
_ODD_LINE_END = "[\x85\u2028\u2029]"  # such as the paragraph separator
_CODE_FENCE = r"""(?mx)
    ^ [ \t]*
    (?: `{3,}+ | ~{3,}+ )       # Markdown's ``` or ~~~
    [ \t]*+ [\w+-]*+ [ \t]*+ $  # perhaps with a language, as in ```text
"""

_HTML_STARTS = ("<!doctype", "<html", "<head", "<body", "<pre", "<?xml", "<!--")
_OPENING_LENGTH = 200  # characters of the first line that are searched for signs of a web page

# The encodings that we read, each with its rank. If several fit the bytes, the lowest rank wins.
_RANKS = {
    "ascii": 0,
    "utf_8": 0,
    "cp1252": 1,
    "latin_1": 2,  # decodes any bytes, so a comment in some other code page does no harm
    "utf_16": 3,
    "utf_16_le": 3,
    "utf_16_be": 3,
    "utf_32": 3,
    "utf_32_le": 3,
    "utf_32_be": 3,
}


class Text(NamedTuple):
    """A file's lines with its name, so that a reader can say where a fault is.

    Lines are numbered from 1. Their indentation is kept, and a code fence is a blank line.
    """

    name: str | None
    lines: list[str]

    def line(self, number: int) -> str:
        return self.lines[number - 1]

    def numbered(self, after: int = 0) -> Iterator[tuple[int, str]]:
        """Yield (line number, trimmed text) for each non-blank line below line `after`."""
        for number, line in enumerate(islice(self.lines, after, None), after + 1):
            if trimmed := line.strip():
                yield number, trimmed

    def first(self) -> tuple[int, str]:
        """Give the first of the `numbered` lines, or an empty line 1 if there is none."""
        return next(self.numbered(), (1, ""))

    def error(self, number: int, cause: str) -> InputError:
        """Make an error about a line, which it quotes."""
        return InputError(f"{cause}: {self.quote(number)}", self.name, number)

    def error_at_start(self, cause: str) -> InputError:
        """Make an error about the whole text, which quotes its first line."""
        number, _ = self.first()
        return self.error(number, cause)

    def warning(self, number: int, remark: str) -> str:
        """Word a warning about a line, in the same form as an error."""
        return str(self.error(number, remark))

    def quote(self, number: int) -> str:
        return excerpt(self.line(number).strip())

    def integer(self, number: int, digits: str) -> int:
        """Convert digits from line `number` to an `int`. Raises `LimitError` for too many."""
        if len(digits) > limits.DIGITS.most:  # a quick test, which counts any sign too
            unsigned = digits.lstrip("+-")
            limits.DIGITS.check(len(unsigned), self.name, number)
        return int(digits)


TextSource = str | os.PathLike[str] | Text


def as_text(source: TextSource, name: str | None = None) -> Text:
    """Take a string as the text itself, and a path object as naming a file."""
    if isinstance(source, Text):
        return source
    if isinstance(source, str):
        return from_string(source, name)
    if isinstance(source, os.PathLike):
        return from_file(source)
    raise InputError(f"a text or a path is needed, not {type(source).__name__}")


def from_file(path: FilePath) -> Text:
    """Read a file, or standard input if the path is `-`."""
    name = os.fspath(path)
    if name == STDIN and sys.stdin is None:
        raise InputError("standard input is closed", name)
    if name != STDIN and os.path.isdir(name):
        raise InputError("is a folder, not a file", name)
    try:
        data = _read_bytes(name)
    except FileNotFoundError:
        raise InputError("no such file", name) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from None
    except ValueError as error:  # such as a NUL in the name
        raise InputError(f"cannot be read: {error}", name) from None
    return from_bytes(data, name)


def _read_bytes(name: str) -> bytes:
    """Read at most one byte past the limit, which is enough to refuse an endless input."""
    most = limits.FILE_BYTES.most + 1
    if name == STDIN:
        return sys.stdin.buffer.read(most)
    with open(name, "rb") as file:
        return file.read(most)


def from_bytes(data: bytes, name: str | None) -> Text:
    limits.FILE_BYTES.check(len(data), name)
    string = decode(data)
    if string is None:
        raise _binary_error(name)
    return from_string(string, name)


def decode(data: bytes) -> str | None:
    """Give the likeliest decoding of the bytes, or None if no encoding fits them."""
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=list(_RANKS),
        threshold=100,  # no limit on noise, since rows of `#` and `.` look like noise
        preemptive_behaviour=False,  # a comment such as `coding: latin-1` may well be untrue
    )
    decodings = []
    for match in matches:
        decodings.append(match)
        decodings.extend(match.submatch)  # other encodings that give the same string
    if not decodings:
        return None
    return str(min(decodings, key=_unlikeliness))


def _unlikeliness(decoding: CharsetMatch) -> tuple[bool, int, int]:
    """The sort key of a decoding: prefer no NUL, then the lowest rank, then the most ASCII.

    charset_normalizer's own ranking is meant for prose, and mistakes many short files for UTF-16.
    """
    text = str(decoding)
    has_nul = "\0" in text  # as when UTF-16 is read one byte at a time
    ascii_characters = len(text.encode("ascii", "ignore"))
    return has_nul, _RANKS[decoding.encoding], -ascii_characters


def from_string(string: str, name: str | None) -> Text:
    limits.FILE_BYTES.check(len(string), name)
    if "\0" in string:
        raise _binary_error(name)
    string = _with_plain_whitespace(string)
    limits.LINES.check(string.count("\n"), name)
    if "```" in string or "~~~" in string:
        string = re.sub(_CODE_FENCE, "", string)
    text = Text(name, string.split("\n"))
    _refuse_web_page(text)
    return text


def _binary_error(name: str | None) -> InputError:
    return InputError("is a binary file, not text", name, 1)


def _with_plain_whitespace(string: str) -> str:
    """Normalise line endings and unusual spaces, and drop invisible characters."""
    string = string.replace("\r\n", "\n").replace("\r", "\n")
    string = string.replace("\f", " ").replace("\v", " ")
    if not string.isascii():
        string = re.sub(_ODD_SPACE, " ", string)
        string = re.sub(_INVISIBLE, "", string)
        string = re.sub(_ODD_LINE_END, "\n", string)
    return string


def _refuse_web_page(text: Text) -> None:
    """Refuse a login prompt or an HTML page, which is what a failed download leaves behind."""
    number, line = text.first()
    opening = line[:_OPENING_LENGTH].lower()
    if "please log in" in opening or opening.startswith("puzzle inputs differ by user"):
        raise text.error(number, "this is the site's login reply; log in and save the input again")
    if opening.startswith(_HTML_STARTS):
        raise text.error(number, "this is an HTML page; save the input as plain text")


def read_json(text: Text) -> object:
    """Parse a text as JSON within our limits, and report a fault at its line."""
    first_line, _ = text.first()
    source = "\n".join(line.strip() for line in text.lines)
    # Each value follows a comma or an opening bracket, so they can be counted before parsing.
    values = source.count(",") + source.count("[") + source.count("{")
    limits.JSON_VALUES.check(values, text.name)
    try:
        return json.loads(source, parse_int=lambda digits: text.integer(first_line, digits))
    except json.JSONDecodeError as error:
        raise text.error(error.lineno, f"not valid JSON ({error.msg})") from None
    except RecursionError:
        raise text.error(first_line, "the JSON is nested too deeply") from None
