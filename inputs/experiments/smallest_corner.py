"""For any jigsaw: put the lowest corner id top left, and the lower of its neighbours top right."""

import csp


def constrain(model: csp.Model) -> None:
    last_row, last_col = model.board.rows - 1, model.board.cols - 1
    model.cp.add(model.tile(0, last_col) <= model.tile(last_row, 0))
    model.cp.minimize(model.tile(0, 0))
