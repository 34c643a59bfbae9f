"""The jigsaw as a CP-SAT model on the edges of its adjacency graph.

Each tile has a row, a column and a pose. Each edge of the graph, a pair of sides that fit, has a
Boolean that says whether they are joined. `formulate` lists the constraints.
"""

from ortools.sat.python.cp_model import LinearExpr

from csp.base.grid import SIDES
from csp.jigsaw.solvers.cpsat.placements import Placements


def formulate(model: Placements) -> Placements:
    one_tile_a_cell(model)
    joined_tiles_meet(model)
    one_join_a_side(model)
    if model.problem.match_seams:
        every_seam_is_joined(model)
        unjoined_sides_face_the_rim(model)
    model.obey_rules()
    return model


def one_tile_a_cell(model: Placements) -> None:
    model.cp.add_all_different(model.place.values())
    if model.problem.has_spares:
        model.cp.add(sum(map(model.used, model.place)) == model.board.area)


def joined_tiles_meet(model: Placements) -> None:
    """The other tile lies one step beyond the joined side, and is posed to face it."""
    for edge, joined in model.joined.items():
        model.add_step(edge.tile, edge.side, edge.other, only_if=joined)
        others, apart = model.pose[edge.other], ~joined
        for pose, posed in model.pose[edge.tile].items():
            facing = [others[each] for each in edge.facing(pose) if each in others]
            model.cp.add_bool_or([apart, ~posed, *facing])


def one_join_a_side(model: Placements) -> None:
    for joins in model.joins_at.values():
        if len(joins) > 1:
            model.cp.add_at_most_one(joins)


def every_seam_is_joined(model: Placements) -> None:
    model.cp.add(LinearExpr.sum(list(model.joined.values())) == model.seam_count)


def unjoined_sides_face_the_rim(model: Placements) -> None:
    """The others imply this. But where some edges must stay unjoined, it tells CP-SAT which."""
    if len(model.joined) <= model.seam_count:
        return
    for tile, poses in model.pose.items():
        on_rim = model.on_rim(tile)
        for side in SIDES:
            joins = model.joins_at[tile, side]
            for pose, posed in poses.items():
                model.cp.add_bool_or([*joins, ~posed, on_rim[pose.moves(side)]])


def join_as_many_as_can_be(model: Placements) -> None:
    """For damaged tiles, in place of `every_seam_is_joined`."""
    model.cp.maximize(LinearExpr.sum(list(model.joined.values())))
