"""Jurassic Jigsaw and its relatives: square tiles, laid so that touching sides fit.

Each of these words has just one meaning in the code.

The puzzle
    tile       a square of pixels, or a piece with a colour on each side      tile 1951
    pose       one of the eight ways to flip and turn a tile                  f1: flip, turn once
    placement  a tile's id with a pose                                        1951f1
    look       a tile as it looks in a pose; two poses may look the same      Look(1951f1, ...)
    reading    what a side shows: its pixels, or its colour                   "##."
    label      a reading as a number                                          6
    mate       the label that fits another exactly                            6, or under halves -6
    edge       in the graph, two sides that fit                               1951 east, 2311 west
    twins      identical tiles; a set of them is a kind                       [2, 7]

The board
    board      a number of rows and columns                                   Size(3, 5)
    cell       a place on the board                                           (0, 4)
    seam       where two cells touch                                          (0, 0) and (0, 1)
    rim        the board's outer sides                                        the north of (0, 1)
    layout     a placement for each cell, in rows                             [[1951f1, 2311r0]]
    spare      a tile that a layout leaves over                               5 of 9, on a 2x2
    image      a layout with the whole board turned or flipped                [[2311f0, 1951r3]]
    sighting   the top left of a monster in the joined picture                (2, 2)

Rules
    form       a kind of rule                                                 corner TILE
    view       what a rule asks: a model, or a finished layout                view.row(1951)
    own        a user's                                                       own constraints
    judged     of a rule: not modelled, but tested on each finished layout    row in {0, 2}
    goal       a rule that prefers some layouts, and rules none out           most monsters
    merit      a layout's score for each goal; the greater is the better      (3, 27)
    zone       cells in which the rules allow the same looks                  all the inner cells

Solving
    candidate  a look that a cell may still hold                              1951f1 at (0, 0)
    block      four looks that fit together two by two                        AB above CD
    turn       one solver's go in a portfolio                                 400 slices
    slice      a fixed amount of the search's work                            200,000 nodes
    state      what the search keeps of a partial layout                      used tiles {1, 2}
    slot       where a state keeps the label of one open seam                 slot 0 holds 6
    move       a state, and a look to lay on it next                          state 5, look 17
"""
