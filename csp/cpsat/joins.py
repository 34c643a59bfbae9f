"""The jigsaw as a CP-SAT model on the edges of its adjacency graph.

Each tile has a row, a column and a pose, and a `place`, which is the number of its cell. Each edge
of the graph, a pair of sides that fit, has a Boolean that says whether the two sides are joined.
That is all that a real input needs, since its edges are just its seams.

If every seam must match and there are edges to spare, CP-SAT must choose among them. The model then
has two more families, except that a torus has no depths, and a single row has neither:

    depth   For each side, how many tiles lie between it and the rim; a side of depth 0 `is_outer`.
            Turning or flipping the board changes no depth, so what CP-SAT learns of depths holds
            for every image of a layout at once.
    block   For each 4-cycle of the graph that closes round a point, whether it is in the layout.

`joins_variables.py` defines the variables. A spare tile has no pose, no join and depths of 0.
A new constraint of this model goes in this file, as a function that `CONSTRAINTS` lists.
"""

from ortools.sat.python.cp_model import LinearExpr

from csp.base.grid import OPPOSITE, SIDES
from csp.cpsat.joins_variables import JoinsModel
from csp.jigsaw.graph import Edge, End
from csp.jigsaw.rules.view import Value


def one_tile_a_cell(model: JoinsModel) -> None:
    """Each cell has just one tile."""
    if not _joins_reach_every_cell(model):
        model.cp.add_all_different(model.place.values())
    if model.problem.has_spares:
        used = [model.used(tile) for tile in model.pose]
        model.cp.add(LinearExpr.sum(used) == model.board.area)


def joined_tiles_meet(model: JoinsModel) -> None:
    """A joined tile lies one step away, and is posed to face the join."""
    for edge, joined in model.watch.ticking(model.joined.items()):
        if model.depth:
            for equation in _step_in_depths(model, edge):
                model.cp.add(equation).only_enforce_if(joined)
        else:
            model.add_step(edge.tile, edge.side, edge.other, only_if=joined)
        other_poses = model.pose[edge.other]
        for pose, posed in model.pose[edge.tile].items():
            facing = [other_poses[other] for other in edge.facing(pose) if other in other_poses]
            model.cp.add_bool_or([~joined, ~posed, *facing])


def _step_in_depths(model: JoinsModel, edge: Edge) -> list[Value]:
    """What it means for two tiles to lie side by side, in whatever poses. Here are their depths.

        2         2         Beyond the joined side of A lie B, and all that lies beyond B. So that
    1 [ A ] 4 2 [ B ] 3     side is one deeper than B's far side. The tiles share a row or a column,
        3         3         so the sides that flank the join are equally deep in pairs.
    """
    depth = model.depth
    first, second = edge.ends
    steps = [
        depth[tile, side] == depth[other, OPPOSITE[other_side]] + 1
        for (tile, side), (other, other_side) in ((first, second), (second, first))
    ]
    hands = [End(edge, is_clockwise).next_sides for is_clockwise in (True, False)]
    levels = [depth[own] == depth[others] for own, others in hands]
    if model.opposite_depths_are_tied:  # as on a square, where the other two would repeat these
        return [steps[0], levels[0]]
    return steps + levels


def one_join_a_side(model: JoinsModel) -> None:
    """A side of a tile is joined to at most one other side."""
    for joins in model.joins_at.values():
        if len(joins) > 1:
            model.cp.add_at_most_one(joins)


def every_seam_is_joined(model: JoinsModel) -> None:
    """As many edges are joined as the board has seams.

    By the three constraints above, each joined edge is a seam of its own. So none is left out.
    """
    if model.problem.match_seams:
        model.cp.add(LinearExpr.sum(list(model.joined.values())) == model.seam_count)


def unjoined_sides_face_the_rim(model: JoinsModel) -> None:
    """A side that is joined to nothing lies on the rim.

    Any other side is on a seam, and every seam is joined. So the four constraints above imply this
    one, but it tells CP-SAT at once which sides need a join.
    """
    if not model.problem.match_seams or _all_edges_must_be_joined(model):
        return
    for tile, poses in model.pose.items():
        if model.depth:
            for side in SIDES:
                model.cp.add_bool_or([*model.joins_at[tile, side], model.is_outer[tile, side]])
            continue
        on_rim = model.on_rim(tile)
        for side in SIDES:
            joins = model.joins_at[tile, side]
            for pose, posed in poses.items():
                model.cp.add_bool_or([*joins, ~posed, on_rim[pose.moves(side)]])


def joins_form_blocks(model: JoinsModel) -> None:
    """Wherever four cells meet, four joins close round that point.

    A seam has two ends. Each is either on the rim, or is a point where four seams meet, and those
    are all joined. So this constraint is redundant too. But a chance match is in few blocks, whose
    other edges need blocks in their turn. So it fails soon, and not when the board is nearly full.
    """
    for end, blocks in model.watch.ticking(model.blocks_at.items()):
        joined = model.joined[end.edge]
        # A block needs this edge to be joined, and two blocks cannot share the end.
        if blocks:
            model.cp.add_at_most_one([~joined, *blocks])
        # If the edge is joined, this end has a block, or both tiles have the rim round the corner.
        for side in end.next_sides:
            on_rim = [model.is_outer[side]] if model.depth else []  # a torus has no rim
            model.cp.add_bool_or([~joined, *blocks, *on_rim])


CONSTRAINTS = (
    one_tile_a_cell,
    joined_tiles_meet,
    one_join_a_side,
    every_seam_is_joined,
    unjoined_sides_face_the_rim,
    joins_form_blocks,
)


def _joins_reach_every_cell(model: JoinsModel) -> bool:
    """Whether two other constraints imply the all-different, which then only slows CP-SAT.

    Every side with a depth above 0 is joined to a tile that faces it from the next cell. So from
    any tile, joins lead to every cell, and there are only as many tiles in use as there are cells.
    If either of the two is left out, the all-different comes back.
    """
    needed = {joined_tiles_meet.__name__, unjoined_sides_face_the_rim.__name__}
    return bool(model.depth) and needed.isdisjoint(model.problem.left_out)


def _all_edges_must_be_joined(model: JoinsModel) -> bool:
    """Whether every seam needs an edge, and the graph has no edge to spare."""
    seams_need_edges = every_seam_is_joined.__name__ not in model.problem.left_out
    return seams_need_edges and len(model.joined) <= model.seam_count


def join_as_many_as_can_be(model: JoinsModel) -> None:
    """The objective for damaged tiles, whose seams need not all match."""
    model.cp.maximize(LinearExpr.sum(list(model.joined.values())))
