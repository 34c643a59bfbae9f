import csp


@csp.objective("digits of row ROW")
def digits(board, row):
    return sum(board.tile(row, col) % 10 for col in range(board.cols))


@csp.objective("judged digits of row ROW")
def judged_digits(board, row):
    return sum(int(str(board.tile(row, col))[-1]) for col in range(board.cols))
