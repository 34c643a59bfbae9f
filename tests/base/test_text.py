"""Bytes become the text that was saved, however short it is and however unlike prose."""

from itertools import product

import pytest
from support import INPUTS, REPORTED, jigsaw, pieces

import csp
from csp.base.text import from_bytes

ENCODINGS = [
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
]
PATTERNS = [
    "{}{}{}\n{}{}{}\n{}{}{}\n".format(*marks) for marks in product("#.", repeat=9) if "#" in marks
]
SMALL_FILES = [
    *(jigsaw(1, tile_size=3, edges="repeated", seed=seed).text for seed in range(20)),
    *(pieces("1x2", seed=seed).text for seed in range(5)),
    *(f"{n},{n * n}\nfold along y={n + 1}\n" for n in range(20)),
    *("wrap\n", "no flips\n", "pin 1 at 0,0\n", "corner 12 # caf\u00e9\n", "rim gr\u00fcn\n"),
    *("1 2\n3 4\n", "1r0 .\n. 2f3\n", "1\t2\n", "12,3\n", "##\n", "#\n", " #\n###\n"),
    "\u00a0123",
    "\u00c9t\u00e9 \u2013 \u201c13\u201d\n1,2\n",
]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_small_files_are_read_as_they_were_saved(encoding):
    texts = [*PATTERNS, *SMALL_FILES]
    for text in texts[::3]:  # a sample, to keep the test quick
        texts.append(text.rstrip())
        texts.append(text.replace(".", " "))
    for index, text in enumerate(texts):
        line_end = "\r\n" if index % 5 == 0 else "\n"
        data = text.replace("\n", line_end).encode(encoding)
        expected = text.replace("\N{NO-BREAK SPACE}", " ").split("\n")
        assert from_bytes(data, "f").lines == expected


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("comment", ["coding: latin-1", "charset=cp1252", "encoding: utf-8"])
def test_a_comment_that_names_an_encoding_is_only_a_comment(comment, encoding):
    lines = [f"# -*- {comment} -*-", "rim gr\u00fcn"]
    assert from_bytes("\n".join(lines).encode(encoding), "f").lines == lines


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
def test_utf_32_needs_no_byte_order_mark(cli, file, encoding):
    path = file((INPUTS / "fold-small.txt").read_text().encode(encoding))
    assert cli("solve", path, "--part", 2).out == "CSP\n"


@pytest.mark.parametrize("padding", ["", " "])  # an even length could also be UTF-16
@pytest.mark.parametrize(
    ("encoding", "remark"),
    [("cp1251", "\u0403\u0433\u043e\u043b"), ("shift_jis", "\u89d2\u3001"), ("cp437", "\u00fc")],
)
def test_a_comment_in_another_code_page_does_no_harm(small, file, encoding, remark, padding):
    rules = file(f"pin 6100 at 0,0 #{padding}{remark}\n".encode(encoding))
    assert csp.count(small, rules=rules).total == 2


def test_a_pattern_that_looks_like_utf_16(cli):
    flags = ["--pattern", REPORTED / "pattern-cross.txt", "--part", 2]
    assert cli("solve", INPUTS / "jigsaw-small.txt", *flags).out == "165\n"
