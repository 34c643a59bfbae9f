"""For any jigsaw: a rule of our own. Run it with `--load`."""

import csp


@csp.rule("same row TILE OTHER")
def same_row(board, tile, other):
    """The two tiles lie in one row."""
    return board.row(tile) == board.row(other)
