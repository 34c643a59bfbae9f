"""Turn a file's bytes into a string, in whichever of the usual encodings it was saved."""

import charset_normalizer
from charset_normalizer import CharsetMatch

# The encodings that we read, each with its rank. If several fit the bytes, the lowest rank wins.
_RANKS = {
    "ascii": 0,
    "utf_8": 0,
    "cp1252": 1,
    "latin_1": 2,  # it reads any bytes, so a comment in some other code page does no harm
    "utf_16": 3,
    "utf_16_le": 3,
    "utf_16_be": 3,
    "utf_32": 3,
    "utf_32_le": 3,
    "utf_32_be": 3,
}


def decode(data: bytes) -> str | None:
    """Give the likeliest reading of the bytes, or None if no encoding fits them."""
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=list(_RANKS),
        threshold=100,  # no limit on noise, which is what rows of `#` and `.` look like
        preemptive_behaviour=False,  # a comment such as `coding: latin-1` may well be untrue
    )
    readings = []
    for match in matches:
        readings.append(match)
        readings.extend(match.submatch)  # other encodings that give the same string
    if not readings:
        return None
    return str(min(readings, key=_unlikeliness))


def _unlikeliness(reading: CharsetMatch) -> tuple[bool, int, int]:
    """Order readings: first those without NUL, then by rank, and then those with most ASCII.

    The library's own order is made for prose, and takes many a small pattern for UTF-16.
    """
    text = str(reading)
    has_nul = "\0" in text
    ascii_characters = len(text.encode("ascii", "ignore"))
    return has_nul, _RANKS[reading.encoding], -ascii_characters
