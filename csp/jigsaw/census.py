"""Count how often the tiles' sides recur, which tells an easy puzzle from a hard one.

A side is *unmatched*, or *lone*, if it exactly fits no side of another tile. In a clean puzzle a
corner tile has two unmatched sides, a border tile has one, and an inner tile has none.
"""

from collections import Counter
from typing import Any

from csp.jigsaw.fit import Fit
from csp.jigsaw.tiles import Jigsaw, Reading, unoriented


def census(puzzle: Jigsaw) -> dict[str, Any]:
    """The figures for `--stats`: how often readings recur, and how many tiles are of each sort."""
    if not puzzle.has_pixels:
        colours = {
            puzzle.name_of(label): sides for label, sides in sorted(puzzle.side_counts.items())
        }
        return {"tiles": len(puzzle.tiles), "labels": len(colours), "colours": colours}
    occurrences = Counter(
        reading for tile in puzzle.tiles for reading in tile.readings + tile.backwards
    )
    # `readings_seen[n]` is how many readings occur n times.
    readings_seen = Counter(occurrences.values())
    # `tiles_with[n]` is how many tiles have n unmatched sides.
    tiles_with = Counter(len(sides) for sides in puzzle.unmatched.values())
    return {
        "tiles": len(puzzle.tiles),
        "labels": len(occurrences),
        "once": readings_seen[1],
        "twice": readings_seen[2],
        "more": len(occurrences) - readings_seen[1] - readings_seen[2],
        "corner": tiles_with[2],
        "border": tiles_with[1],
        "inner": tiles_with[0],
        "other": tiles_with[3] + tiles_with[4],
    }


def lone_sides(puzzle: Jigsaw, fit: Fit) -> int:
    """Count the unmatched sides of all the tiles."""
    return sum(len(sides) for sides in fit.unmatched(puzzle).values())


def exact_edges(puzzle: Jigsaw, fit: Fit) -> int:
    """Count the edges of the adjacency graph with no tolerance, without building that graph."""

    def pairs(sides: Counter[Reading]) -> int:
        if fit.halves:
            return sum(sides[half] * sides[-half] for half in sides if half > 0)
        return sum(alike * (alike - 1) // 2 for alike in sides.values())

    within_tiles = sum(pairs(Counter(map(unoriented, tile.readings))) for tile in puzzle.tiles)
    return pairs(puzzle.side_counts) - within_tiles
