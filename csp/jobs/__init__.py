"""The jobs on a jigsaw: `solve`, `count`, `possible` and `verify`.

    request      a puzzle with a user's options, which becomes a problem once it has a board
    job          the steps that the jobs share
    boards       chooses the board, with the help of `closest_fit`
    strategy     chooses the solvers and the encoding, and `dispatch` runs them
    cross_check  has a second solver, the *checker*, do the work again
    reporting    verifies a layout, and fills in the report

`verify_picture` checks a player's picture, with the help of `patches` and `picture_faults`.
The other files each explain one outcome, such as a dead end or the lack of a layout.

A job is a generator. Each report that it yields is the one to give if the job stops right then.
Every report is a copy of a `template` report, with more fields filled in.
"""
