"""Curved and dashed lines, which Pillow lacks. A point is a complex number, x + yj, in pixels."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from PIL.ImageDraw import ImageDraw

from csp.draw.board_parts import Point

Ink = tuple[int, ...]  # a colour, with or without its opacity

# A step is the segment between two consecutive points of a curve.
_STEPS_PER_DASH = 3
_STEPS_PER_PERIOD = 5  # a dash and the gap after it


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
