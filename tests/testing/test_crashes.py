"""A crash is reported by its place in the user's code and its own words, in any language."""

import pytest

from csp.testing.crashes import crash_of

PYTHON = """Traceback (most recent call last):
  File "/home/me/day20.py", line 30, in <module>
    main()
  File "/home/me/day20.py", line 7, in main
    corner = next(corners)
             ^^^^^^^^^^^^^
  File "/usr/lib/python3.11/random.py", line 370, in choice
StopIteration
"""
NODE = """/home/me/a.js:3
x.y
  ^

TypeError: no y
    at read (/home/me/a.js:3:1)
    at main (/home/me/a.js:9:1)
    at Module._compile (node:internal/modules/cjs/loader:1256:14)

Node.js v20.1.0
"""
RUST = """warning: unused variable
 --> src/main.rs:1:9
thread 'main' panicked at src/main.rs:2:5:
no dots
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
"""
JAVA = """Exception in thread "main" java.lang.NumberFormatException: ""
\tat java.base/java.lang.Integer.parseInt(Integer.java:678)
\tat Day13.main(Day13.java:12)
"""


@pytest.mark.parametrize(
    ("errors", "place", "message"),
    [
        (PYTHON, "day20.py, line 7", ["StopIteration"]),
        (NODE, "a.js, line 3", ["TypeError: no y"]),
        (RUST, "main.rs, line 2", ["thread 'main' panicked at src/main.rs:2:5:", "no dots"]),
        (JAVA, "Day13.java, line 12", [JAVA.splitlines()[0]]),
        ("Died at a.pl line 4.", "a.pl, line 4", ["Died at a.pl line 4."]),
    ],
)
def test_the_place_and_the_message(errors, place, message):
    headline = f"it ended with status 1 at {place}, saying '{message[0]}'"
    assert crash_of(1, errors).lines == [headline, *message[1:]]


def test_crashes_that_differ_only_in_a_number_are_one():
    assert crash_of(1, "KeyError: 1951").signature == crash_of(1, "KeyError: 2311").signature
    assert crash_of(1, "KeyError: 1951").signature != crash_of(1, "IndexError: 1951").signature
