"""Choose the board from the tiles alone: the squarest rectangle that they fill."""

from csp.errors import LimitError
from csp.grid import Board, rectangles
from csp.jigsaw.census import colour_counts
from csp.jigsaw.formats.rules import read_rule
from csp.jigsaw.problem import Problem
from csp.jigsaw.rule import Rule
from csp.jigsaw.rules import NoTurns, RimColour
from csp.jigsaw.tiles import Jigsaw
from csp.watch import Watch

GLANCE_SLICES = 15
GLANCE_CELLS = 20_000  # over all the boards that are tried


def format_rules(puzzle: Jigsaw, board: Board) -> tuple[Rule, ...]:
    cells = ((id, *divmod(id - 1, board.cols)) for id in puzzle.pinned)
    pins = (f"pin {id} at {row},{col}" for id, row, col in cells)
    return tuple(read_rule(text, puzzle, board) for text in (*puzzle.default_rules, *pins))


def possible_boards(puzzle: Jigsaw) -> list[Board]:
    """The boards whose rim suits the tiles, squarest first; or the squarest alone, if none does."""
    if puzzle.board:
        return [puzzle.board]
    boards = rectangles(len(puzzle.tiles))
    if puzzle.kind == "jigsaw":
        unmatched = sum(map(len, puzzle.unmatched.values()))
        return [board for board in boards if board.perimeter >= unmatched] or boards[:1]
    rules = format_rules(puzzle, boards[0])
    if any(isinstance(rule, NoTurns) for rule in rules):
        return list(dict.fromkeys(b for board in boards for b in (board, Board(*board[::-1]))))
    counts = colour_counts(puzzle)
    on_rim = sum(counts[rule.colour] for rule in rules if isinstance(rule, RimColour))
    return [board for board in boards if board.perimeter == on_rim] or boards[:1]


def settled_board(
    puzzle: Jigsaw, watch: Watch, refuted: Board | None = None
) -> tuple[Board, list[Board]]:
    """The board, and any others that a short search could neither fill nor rule out.

    If the tiles fill none, it is the squarest: that is where a damaged puzzle belongs.
    """
    boards, squarest = possible_boards(puzzle), rectangles(len(puzzle.tiles))[0]
    if len(boards) == 1 and (puzzle.kind == "pieces" or boards[0] == squarest):
        return boards[0], []
    from csp.jigsaw.search.solver import Search

    undecided, aside = list[Board](), watch.aside("size")
    others = [board for board in boards if board != refuted]
    most = max(1, GLANCE_CELLS // squarest.area)
    for board in others[:most]:
        problem = Problem(puzzle, board, defaults=format_rules(puzzle, board))
        try:
            fills = Search().glance(problem, aside, GLANCE_SLICES)
        except LimitError:
            fills = None
        if fills or (fills is None and board == squarest):
            return board, undecided
        if fills is None:
            undecided.append(board)
    return squarest, undecided + others[most:]
