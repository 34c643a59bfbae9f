"""The jigsaw as a CP-SAT model on the edges of its adjacency graph.

Each tile has a row, a column and a pose, and a `place`, which is the number of its cell. Each edge
of the graph, a pair of sides that fit, has a Boolean that says whether the two sides are joined.
`joins_variables.py` defines these variables.

A new constraint of this model goes in this file, as a function that `CONSTRAINTS` lists.
"""

from ortools.sat.python.cp_model import LinearExpr

from csp.base.grid import SIDES
from csp.cpsat.joins_variables import JoinsModel


def one_tile_a_cell(model: JoinsModel) -> None:
    """Each cell has just one tile."""
    model.cp.add_all_different(model.place.values())
    if model.problem.has_spares:
        used = [model.used(tile) for tile in model.place]
        model.cp.add(LinearExpr.sum(used) == model.board.area)


def joined_tiles_meet(model: JoinsModel) -> None:
    """A joined tile lies one step away, and is posed to face the join."""
    for edge, joined in model.joined.items():
        model.add_step(edge.tile, edge.side, edge.other, only_if=joined)
        other_poses = model.pose[edge.other]
        for pose, posed in model.pose[edge.tile].items():
            facing = [other_poses[other] for other in edge.facing(pose) if other in other_poses]
            model.cp.add_bool_or([~joined, ~posed, *facing])


def one_join_a_side(model: JoinsModel) -> None:
    """A side of a tile is joined to at most one other side."""
    for joins in model.joins_at.values():
        if len(joins) > 1:
            model.cp.add_at_most_one(joins)


def every_seam_is_joined(model: JoinsModel) -> None:
    """As many edges are joined as the board has seams."""
    if model.problem.match_seams:
        model.cp.add(LinearExpr.sum(list(model.joined.values())) == model.seam_count)


def unjoined_sides_face_the_rim(model: JoinsModel) -> None:
    """A side that is joined to nothing lies on the rim.

    This constraint is redundant, but it helps CP-SAT to find which edges must stay unjoined.
    """
    if not model.problem.match_seams or _all_edges_must_be_joined(model):
        return
    for tile, poses in model.pose.items():
        on_rim = model.on_rim(tile)
        for side in SIDES:
            joins = model.joins_at[tile, side]
            for pose, posed in poses.items():
                model.cp.add_bool_or([*joins, ~posed, on_rim[pose.moves(side)]])


CONSTRAINTS = (
    one_tile_a_cell,
    joined_tiles_meet,
    one_join_a_side,
    every_seam_is_joined,
    unjoined_sides_face_the_rim,
)


def _all_edges_must_be_joined(model: JoinsModel) -> bool:
    """Whether every seam needs an edge, and the graph has no edge to spare."""
    seams_need_edges = every_seam_is_joined.__name__ not in model.problem.left_out
    return seams_need_edges and len(model.joined) <= model.seam_count


def join_as_many_as_can_be(model: JoinsModel) -> None:
    """The objective for damaged tiles, whose seams need not all match."""
    model.cp.maximize(LinearExpr.sum(list(model.joined.values())))
