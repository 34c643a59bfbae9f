import csp


@csp.rule("arithmetic A B")
def arithmetic(board: csp.Board, a, b):
    yield (board.row(a) + board.col(b)) % 3 == 1
    yield abs(board.row(a) * board.col(b) // 2) <= board.max(board.rows, board.cols)


@csp.rule("logic A B")
def logic(board, a, b):
    return ((board.row(a) == 0) & ~board.flipped(b)) | (board.used(a) ^ board.used(b))


@csp.rule("judged A")
def judged(board, a):
    return board.row(a) in {0, 2} and ~(board.min(board.col(t) for t in board.tiles) == 1)
