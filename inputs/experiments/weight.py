"""For any jigsaw: an objective of our own. Run it with `--load`."""

import csp


@csp.objective("weight of row ROW")
def weight(board, row):
    """The sum of the last digits of the ids in that row."""
    return sum(board.tile(row, col) % 10 for col in range(board.cols))
