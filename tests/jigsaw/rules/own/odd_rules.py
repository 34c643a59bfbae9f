"""Rules that are easy to misread. Each comment gives the total on inputs/jigsaw-small.txt."""

import copy
import json

import numpy as np

import csp

A, B, C = 6100, 2616, 2556


@csp.rule("identity")  # 4
def identity(board):
    return board.flipped(A) is True


@csp.rule("same object")  # 8
def same_object(board):
    return board.flipped(A) is board.flipped(C)


@csp.rule("matched")  # 2
def matched(board):
    match board.flipped(A), board.row(A) == 0:
        case True, True:
            return True
    return False


@csp.rule("exact type")  # 4
def exact_type(board):
    return all(x == 0 for x in [board.row(A)] if type(x) is int)


@csp.rule("negated array")  # 4
def negated_array(board):
    return bool((~np.array([board.flipped(t) for t in board.tiles])).sum() >= 5)


@csp.rule("mask")  # 4
def mask(board):
    return A in np.array(board.tiles)[np.array([board.row(t) == 0 for t in board.tiles])]


@csp.rule("array index")  # 6
def array_index(board):
    return np.array([5, 0, 1])[np.array([board.row(A), board.row(C)])].sum() > 5


@csp.rule("array test")  # 4
def array_test(board):
    return np.isin(board.tile(0, 0), [A, C])


@csp.rule("swallowed")  # 4
def swallowed(board):
    try:
        return json.dumps(board.row(A)) == "0"
    except Exception:
        return False


@csp.rule("copied")  # 4
def copied(board):
    grid = copy.deepcopy([[board.tile(r, c) for c in range(3)] for r in range(3)])
    return grid[0][0] < grid[2][2]


@csp.rule("power")  # 2
def power(board):
    return pow(board.tile(0, 0), 2, 7) == 2


@csp.rule("yield and return")  # 4: what a generator returns is one more condition
def yield_and_return(board):
    yield board.used(A)
    return board.row(A) == 0


@csp.rule("a set")  # an error: an empty set is no list of conditions that all hold
def a_set(board):
    return {board.row(A) + 1} & {1}


@csp.rule("outer row TILE")  # "6100 in row 1 or outer row 5857" has 4, in either order
def outer_row(board, tile):
    return board.row(tile) in {0, board.rows - 1}


@csp.rule("bits")  # 6
def bits(board):
    return sum(2**i * board.pixel(1 + i // 20, i % 20) for i in range(40)) > 2**36


@csp.rule("positive")  # 8
def positive(board):
    return (board.flipped(B) + 2**28) * board.tile(2, 0) > 0


@csp.rule("wide divisor")  # 8
def wide_divisor(board):
    return 2**32 // (board.row(5857) * 2**32 + 1) >= 0


@csp.rule("checksum TOTAL")  # "checksum 334" is solved on inputs/jigsaw.txt
def checksum(board, total):
    running = 0
    for col in range(board.cols):
        running = (running * 31 + board.tile(0, col)) % 1000
    return running == total
