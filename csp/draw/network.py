"""Draw the adjacency graph. A tile that is in the layout is a square, and any other is a disc.

An edge between two sides that touch in the layout is a "true seam", drawn as a thick, straight bar.
Any other edge is a "chance match", drawn as a thin, dashed curve. Without a layout, every edge is a
thin, solid curve.

`network.others` holds the edges that are drawn as curves. `network.laid` holds the layout's tiles,
and so is empty if there is no layout. A point is a complex number, x + yj, in pixels.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from PIL import Image, ImageFont
from PIL.ImageDraw import ImageDraw

from csp.base.errors import plural
from csp.base.grid import STEPS, Size
from csp.base.scenes import Match, Network, Tip
from csp.draw import palette
from csp.draw.legend import LegendEntry, Point, with_legend

# These are in pixels.
_LEAST_WIDTH = 720
_USUAL_CELL = 72
_LARGEST_CELL = 140
_LONGEST_SIDE = 6000
_OVERSAMPLING = 2  # Pillow's lines are jagged, so they are drawn large and then reduced

# These are in cells, and were chosen by eye.
_MARGIN = 0.6
_TILE_RADIUS = 0.29
_SEAM_WIDTH = 0.11
_CURVE_WIDTH = 0.016
_CURVE_STEP = 0.035  # the length of the straight segments that make up a curve
_DOT_RADIUS = 0.04
_LEAD = 0.4  # how far a curve's control point lies straight out from the tile's side
_BOW = 0.25  # how far a curve bows sideways for each cell of its length
_WIDEST_BOW = 0.6  # so that no curve leaves the margin
_ID_FONT = 0.2
_ID_DIGITS = 4  # this many digits fit in a tile at `_ID_FONT`; longer ids shrink the font

# A graph with more curves per tile than this is "dense": the eye cannot follow a single curve.
# The curves then fade, and each tile shows how many curves it has.
_CURVES_PER_TILE = 4
# These are alpha values.
_OPAQUE = 255
_FAINTEST = 28

Ink = tuple[int, ...]  # a colour, with or without its opacity

# A step is the segment between two consecutive points of a curve.
_STEPS_PER_DASH = 3
_STEPS_PER_PERIOD = 5  # a dash and the gap after it


def draw_network(network: Network) -> Image.Image:
    painter = _NetworkPainter(network)
    painter.draw_curves()
    for seam in network.seams:
        painter.draw_seam(seam)
    for tile in network.places:
        painter.draw_tile(tile)
    painter.draw_dots()
    return with_legend(painter.image, _legend(network)).reduce(_OVERSAMPLING)


def _is_dense(network: Network) -> bool:
    return len(network.others) > _CURVES_PER_TILE * len(network.places)


def _opacity(network: Network) -> int:
    """Fade the curves of a dense graph, so that together they use no more ink than a sparse one."""
    if not _is_dense(network):
        return _OPAQUE
    share = _CURVES_PER_TILE * len(network.places) / len(network.others)
    return max(_FAINTEST, round(_OPAQUE * share))


class _NetworkPainter:
    """Holds a graph's image while it is drawn, with the scale and the position of each tile."""

    def __init__(self, network: Network) -> None:
        self.network = network
        grid = Size(
            rows=1 + max(row for row, _ in network.places.values()),
            cols=1 + max(col for _, col in network.places.values()),
        )
        self.cell_size = _OVERSAMPLING * _cell_size_for(grid)
        width = max((grid.cols + 2 * _MARGIN) * self.cell_size, _OVERSAMPLING * _LEAST_WIDTH)
        height = (grid.rows + 2 * _MARGIN) * self.cell_size
        self.top_left = complex((width - grid.cols * self.cell_size) / 2, _MARGIN * self.cell_size)
        self.image = Image.new("RGB", (round(width), round(height)), palette.WHITE)
        self.pen = ImageDraw(self.image, "RGBA")

        digits = max(_ID_DIGITS, *(len(str(tile)) for tile in network.places))
        self.font = ImageFont.load_default(max(1, _ID_FONT * self.cell_size * _ID_DIGITS / digits))
        self.curves_at = Counter(end.tile for match in network.others for end in match)

    def draw_curves(self) -> None:
        opacity = _opacity(self.network)
        width = _CURVE_WIDTH * self.cell_size
        drawn_between: Counter[tuple[int, int]] = Counter()
        for one, other in self.network.others:
            points = self._curve(one, other, drawn_between[one.tile, other.tile])
            drawn_between[one.tile, other.tile] += 1
            if self.network.laid:
                draw_dashed(self.pen, points, (*palette.CHANCE, opacity), width)
            else:
                draw_solid(self.pen, points, (*palette.MATCH, opacity), width)

    def draw_seam(self, seam: Match) -> None:
        """Draw the bar as two halves, one from each tile, since on a torus they are far apart."""
        for end in seam:
            centre = self._centre(end.tile)
            along = _outwards(end) * self.cell_size / 2
            across = 1j * along * _SEAM_WIDTH
            corners = [across, across + along, -across + along, -across]
            self.pen.polygon([xy(centre + corner) for corner in corners], fill=palette.SEAM)

    def draw_tile(self, tile: int) -> None:
        x, y = xy(self._centre(tile))
        radius = _TILE_RADIUS * self.cell_size
        box = (x - radius, y - radius, x + radius, y + radius)
        draw_shape = self.pen.rectangle if tile in self.network.laid else self.pen.ellipse
        draw_shape(box, fill=palette.WHITE, outline=palette.BLACK, width=_OVERSAMPLING)

        if not _is_dense(self.network):
            self._write(str(tile), (x, y), palette.BLACK)
            return
        ink = palette.CHANCE if self.network.laid else palette.MATCH
        self._write(str(tile), (x, y - 0.4 * radius), palette.BLACK)
        self._write(f"({self.curves_at[tile]})", (x, y + 0.4 * radius), ink)

    def draw_dots(self) -> None:
        """Put a dot where a curve meets a side, to tell it from curves that pass behind."""
        ends = {end for match in self.network.others for end in match if end.facing is not None}
        for end in ends:
            self.pen.circle(xy(self._point(end)), _DOT_RADIUS * self.cell_size, fill=palette.CHANCE)

    def _write(self, text: str, centre: Point, ink: palette.Colour) -> None:
        self.pen.text(centre, text, fill=ink, font=self.font, anchor="mm")

    def _centre(self, tile: int) -> complex:
        row, col = self.network.places[tile]
        return self.top_left + complex(col + 0.5, row + 0.5) * self.cell_size

    def _point(self, end: Tip) -> complex:
        """Give the middle of a laid tile's side, or the centre of any other tile."""
        return self._centre(end.tile) + _outwards(end) * _TILE_RADIUS * self.cell_size

    def _curve(self, one: Tip, other: Tip, earlier: int) -> list[complex]:
        """Give the points of an edge's curve, bowed so that it clears the tiles in between.

        `earlier` counts the curves already drawn between these two tiles. Each bows differently.
        """
        start, finish = self._point(one), self._point(other)
        length = abs(finish - start)
        sideways = 1j * (finish - start) / length  # a quarter turn of the direction
        # Bow in the direction that the two sides face, or the tiles would hide the curve.
        facing = _outwards(one) + _outwards(other)
        is_opposed = (facing / sideways).real < 0  # they are more than a right angle apart
        if is_opposed:
            sideways = -sideways
        bow = sideways * min(_BOW * length, _WIDEST_BOW * self.cell_size)
        bow *= (-0.7) ** earlier  # parallel edges alternate sides, each with a smaller bow
        first = start + _outwards(one) * _LEAD * self.cell_size + bow
        second = finish + _outwards(other) * _LEAD * self.cell_size + bow
        return bezier([start, first, second, finish], _CURVE_STEP * self.cell_size)


def _cell_size_for(grid: Size) -> float:
    """Give the usual size, but enlarge it for a small grid and reduce it for a long one."""
    longest = max(grid) + 2 * _MARGIN
    enlarged = min(_LEAST_WIDTH / longest, _LARGEST_CELL)
    return min(max(_USUAL_CELL, enlarged), _LONGEST_SIDE / longest)


def _outwards(end: Tip) -> complex:
    """Give the direction in which a side faces, or 0 if its tile is not laid."""
    if end.facing is None:
        return 0
    down, right = STEPS[end.facing]
    return complex(right, down)


def _legend(network: Network) -> list[LegendEntry]:
    curves = len(network.others)
    if network.laid:
        noun = "chance matches"
        entries = [
            LegendEntry(plural(len(network.seams), "true seam"), _draw_sample_seam),
            LegendEntry(
                "1 chance match" if curves == 1 else f"{curves:,} {noun}", _draw_sample_chance
            ),
        ]
        if curves:
            entries.append(LegendEntry("a side that has a chance match", _draw_sample_dot))
    else:
        noun = "matches"
        entries = [LegendEntry(f"{plural(curves, 'pair')} of sides that match", _draw_sample_match)]
    if _is_dense(network):
        entries.append(LegendEntry(f"In brackets: how many {noun} a tile has."))
    return entries + [LegendEntry(remark) for remark in network.remarks]


def _sample_line(centre: Point, size: float) -> list[complex]:
    """Give the points of a short horizontal line for the legend, enough for three dashes."""
    steps = 13
    left = complex(*centre) - 0.9 * size
    return [left + 1.8 * size * step / steps for step in range(steps + 1)]


def _draw_sample_seam(pen: ImageDraw, centre: Point, size: float) -> None:
    draw_solid(pen, _sample_line(centre, size), palette.SEAM, size / 3)


def _draw_sample_chance(pen: ImageDraw, centre: Point, size: float) -> None:
    draw_dashed(pen, _sample_line(centre, size), palette.CHANCE, size / 14)


def _draw_sample_dot(pen: ImageDraw, centre: Point, size: float) -> None:
    pen.circle(centre, size / 7, fill=palette.CHANCE)


def _draw_sample_match(pen: ImageDraw, centre: Point, size: float) -> None:
    draw_solid(pen, _sample_line(centre, size), palette.MATCH, size / 14)


# Curved and dashed lines, which Pillow lacks.


def xy(point: complex) -> Point:
    return point.real, point.imag


def bezier(controls: Sequence[complex], step: float) -> list[complex]:
    """Give points about a `step` apart along the cubic Bezier curve of four control points."""
    start, first, second, end = controls
    # The control polygon's length is an upper bound on the curve's length.
    length = sum(abs(later - earlier) for earlier, later in pairwise(controls))
    steps = max(1, ceil(length / step))
    points = []
    for number in range(steps + 1):
        t = number / steps
        s = 1 - t
        points.append(s**3 * start + 3 * s**2 * t * first + 3 * s * t**2 * second + t**3 * end)
    return points


def draw_solid(pen: ImageDraw, points: Sequence[complex], ink: Ink, width: float) -> None:
    pen.line([xy(point) for point in points], fill=ink, width=max(1, round(width)))


def draw_dashed(pen: ImageDraw, points: Sequence[complex], ink: Ink, width: float) -> None:
    for start in range(0, len(points) - 1, _STEPS_PER_PERIOD):
        draw_solid(pen, points[start : start + _STEPS_PER_DASH + 1], ink, width)
