"""A user's script, which a test holds to `mypy --strict`. A needless `ignore` is an error."""

import csp


@csp.rule("near TILE OTHER")
def near(board: csp.Board, tile: int, other: int) -> bool:
    rows = abs(board.row(tile) - board.row(other))
    return (board.max(rows, board.col(tile) % 2) <= 1) | board.flipped(tile)


class Nothing(csp.Encoding):
    def match(self, model: csp.Model) -> None:
        model.cp.add_bool_or(list(model.literals((0, 0)).values()))


def constrain(model: csp.Model) -> None:
    model.cp.add(model.min(model.row(tile) for tile in model.tiles) + model.tile(0, 0) > 0)
    model.cp.add_bool_or([~model.at(6100, 0, 0), model.holds("corner 2556")])
    model.require(model.any_of(model.row(6100) == 0, model.used(6100)), name="top")
    model.cp.add(sum(model.joined[edge] for edge in model.graph.edges(keys=True)) == 12)
    model.row("a")  # type: ignore[arg-type]


def total(puzzle: csp.Puzzle) -> int:
    return csp.count(puzzle, rules=["near 1 2"], constraints=constrain, encoding=Nothing()).total
