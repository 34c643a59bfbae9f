import csp


def constrain(model: csp.Model) -> None:
    model.cp.add(model.tile(0, model.board.cols - 1) <= model.tile(model.board.rows - 1, 0))
    model.cp.minimize(model.tile(0, 0))
