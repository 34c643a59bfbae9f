"""A search's stack as three numbers a depth, which is all that need pass between processes."""

from typing import NamedTuple

from csp.jigsaw.solvers.search.boards import after, matching_moves
from csp.jigsaw.solvers.search.plan import Plan
from csp.jigsaw.solvers.search.tree import Frame, Stack, root


class Mark(NamedTuple):
    """Of one depth's moves, `start:stop` are being explored and `stop:end` are still to come."""

    start: int
    stop: int
    end: int


Bookmark = list[Mark]


def bookmark(stack: Stack) -> Bookmark:
    return [Mark(frame.start, frame.stop, frame.moves.size) for frame in stack]


def reopened(plan: Plan, marks: Bookmark) -> Stack:
    """The stack again. Making its boards anew is far quicker than sending them."""
    [(boards, moves, _, _)], stack = root(plan), list[Frame]()
    for depth, (start, stop, end) in enumerate(marks):
        stack.append(Frame(boards, moves[:end], start, stop))
        if len(stack) < len(marks):
            boards = after(plan, plan.steps[depth], boards, moves[start:stop])
            moves = matching_moves(plan, plan.steps[depth + 1], boards)
    return stack


def split(marks: Bookmark) -> list[Bookmark]:
    """Two parts with no work in common, cut near the root; or the whole, if it is too small."""
    for depth, (start, stop, end) in enumerate(marks):
        if end - stop > (depth == len(marks) - 1):
            middle = (stop + end) // 2
            kept, given = Mark(start, stop, middle), Mark(middle, middle, end)
            return [[*marks[:depth], kept, *marks[depth + 1 :]], [*marks[:depth], given]]
    return [marks]
