"""Jurassic Jigsaw and its relatives: square tiles, laid so that touching sides fit.

The package uses these words in the senses below. Two of them also keep their everyday sense: to
"turn" a tile is to rotate it, and `puzzle.kind` says whether the tiles have pixels or colours.

The puzzle
    tile        a square with an id, made of pixels unless it is a piece     tile 1951
    piece       a tile with a colour on each side, and no pixels             0 3 5 0
    pose        one of the eight ways to flip and turn a tile                f1: flip, turn once
    placement   a tile's id with a pose                                      1951f1
    look        a tile as it looks in a pose; two poses may look the same    Look(1951f1, ...)
    reading     what a side shows: its pixels, or its colour                 "##."
    label       a reading as a number                                        6
    code        a label as rules see it; its rank, on very wide tiles        6
    tolerance   how many pixels may differ between two sides that fit        tolerance 1
    halves      the rule that a colour fits only its other half              a head, 6, fits -6
    mate        the label that fits another exactly                          6, or under halves -6
    edge        in the adjacency graph of tiles, two sides that fit          1951 east, 2311 west
    twins       identical tiles; a set of them is a kind                     [2, 7]

The board
    board       a number of rows and columns                                 Size(3, 5)
    cell        a place on the board                                         (0, 4)
    seam        where two cells touch                                        (0, 0) and (0, 1)
    rim         the board's outer sides                                      the north of (0, 1)
    frame       the pieces that show the rim's colour, and so lie on it      those with a 0
    wrap        the rule that opposite rims meet, as on a torus              (0, 4) and (0, 0)
    layout      a placement for each cell, in rows                           [[1951f1, 2311r0]]
    spare       a tile that a layout leaves over                             5 of 9, on a 2x2
    image       a layout with the whole board turned or flipped              [[2311f0, 1951r3]]
    link        a web viewer's URL that holds a layout of pieces             ...board_edges=...
    monster     the pattern that part 2 seeks in the joined picture          the sea monster
    sighting    the top left of a monster in the joined picture              (2, 2)

Rules
    form        a rule's syntax and meaning, without its arguments           corner TILE
    view        a model or a finished layout, as a rule queries it           view.row(1951)
    pin         a rule that fixes a tile in one cell                         pin 1951 at 0,0
    local       of a rule: it can be checked one cell at a time              no flips
    setting     a rule that has no condition, but changes the problem        wrap
    default     of a rule: implied by the file's format                      rim 0
    own         written by the user in Python                                own constraints
    judged      of a rule: not modelled, but tested on each finished layout  row in {0, 2}
    goal        a rule that prefers some layouts, and rules none out         most monsters
    merit       a layout's score for each goal; the greater is the better    (3, 27)
    zone        cells in which the rules allow the same looks                all the inner cells

Solving
    job         one command's work on one puzzle; it yields reports          solve, count
    problem     a puzzle on one board, under some rules                      a 3x3, corner 1951
    answer      a layout from a solver, with what the solver claims of it    Answer(layout, 'cpsat')
    report      what a job gives to the user                                 Result, Count
    strategy    the choice of solvers and encoding for a problem             cpsat, joins
    verifier    checks a layout's seams and rules, and trusts no solver      verifier.inspect
    cross-check a run of a second solver, the checker, on the same problem   greedy agrees
    conflict    the user's rules that cannot hold together                   two pins of one tile
    watch       a job's deadline, timings and warnings                       watch.tick()
    scene       what to draw, as plain data                                  Sea, Mosaic
    greedy      the reference solver, which never backtracks                 --solver greedy
    search      our own exact solver, which does not use CP-SAT              --solver search
    cell model  the CP-SAT model that chooses a look for each cell           --encoding onehot
    joins       the CP-SAT model that chooses which edges are seams          --encoding joins
    --best      let seams mismatch, and minimise how many do                 2 mismatched seams
    --without   leave one of our named constraints out of the model          --without seams_match
    portfolio   CP-SAT and the search, run alternately                       cpsat, search, cpsat
    candidate   a look that a cell may still hold                            1951f1 at (0, 0)
    block       four looks that fit together as a 2x2 square                 AB above CD
    turn        one solver's run in a portfolio, before the other's          400 slices
    slice       a fixed amount of the search's work                          200,000 nodes
    state       what the search keeps of a partial layout                    used tiles {1, 2}
    slot        where a state keeps the label of one open seam               slot 0 holds 6
    move        a state, and a look to lay on it next                        state 5, look 17

The other puzzle, Transparent Origami
    sheet       its input: dots on paper, and the lines to fold along        6,10 and fold along y=7
    fold        one of those lines; also our name for the whole puzzle       csp test fold

Testing other people's programs
    case        a generated puzzle with its known answers                    real-size
    fair        of a case: Advent of Code could have set it                  a 12x12 jigsaw
    slip        a common mistake in a program for these puzzles              a dot counted twice
"""
