"""Mark (grade) someone else's answers, for `--mine`, `csp test` and a user's solver in `compare`.

`marker` is the entry point. A "slip" is a well-known mistake, listed in `slips`. A slip is offered
as a cause only if it reproduces the wrong answer exactly.
"""
