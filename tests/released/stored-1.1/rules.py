import csp


@csp.rule("same row TILE OTHER")
def same_row(board, tile, other):
    """The two tiles lie in one row."""
    return board.row(tile) == board.row(other)


@csp.rule("every member TILE")
def every_member(board, tile):
    yield ~board.at(tile, 1, 1)
    yield [board.used(tile), board.turns(tile) + board.flipped(tile) <= 4]
    yield board.any_of(board.holds(f"{tile} in row 0"), board.col(tile) == board.cols - 1)
    yield board.side(0, 0, "east") == board.side(0, 1, "west")
    yield board.all_of(board.beside(4391, 0, 1), board.tile(1, board.board.rows - 2) == 4391)
    yield board.monsters() + board.pixel(0, 0) >= 2
    yield sum(board.at(each.id, 0, 0) for each in board.puzzle.tiles) == 1


@csp.rule("off the top TILE")
def off_the_top(board, tile):
    return board.any_of(board.row(tile))
