"""Turn a file's bytes into a string, in whichever of the usual encodings it was saved."""

import charset_normalizer
from charset_normalizer import CharsetMatch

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
