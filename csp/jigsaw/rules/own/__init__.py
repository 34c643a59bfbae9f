"""A user's own rules and objectives: plain Python functions of a board.

Such a function is run in two ways. A *member* is a method of its board, such as `board.row`.

    on values   Members give Python numbers from a finished layout. This run defines what the
                function means. See `values.py`.
    on terms    Members give symbolic terms, whose operators build CP-SAT constraints. See
                `terms.py`.

`probe.py` decides whether the run on terms can be trusted to agree with the run on values. If not,
the function is *judged*: it is left out of the model, and run only on finished layouts.
"""
