"""How much we take on. Each limit is checked before the memory is spent."""

from typing import NamedTuple

from csp.base.errors import LimitError


class Limit(NamedTuple):
    name: str
    most: int
    advice: str = ""

    def check(self, amount: int, file: str | None = None, line: int | None = None) -> None:
        if amount > self.most:
            advice = f"; {self.advice}" if self.advice else ""
            raise LimitError(f"past the limit on {self.name} ({self.most:,}){advice}", file, line)


FILE_BYTES = Limit("file size in bytes", 64 * 2**20)
LINES = Limit("lines in a file", 6_000_000)
JSON_VALUES = Limit("values in a JSON file", 2_000_000)
DIGITS = Limit("digits in a number", 100)

DOTS = Limit("dots", 2_500_000)
FOLDS = Limit("folds", 500)
PICTURE_PIXELS = Limit("pixels in a picture", 4_000_000)

TILES = Limit("tiles", 40_000)
TILE_SIZE = Limit("tile size", 500)
COLOUR = Limit("a colour's number", 9_999)
PATTERN_SIZE = Limit("pattern size", 100)
RULES = Limit("rules", 20_000)

_ALIKE = "too many sides are alike"
GRAPH_EDGES = Limit("model size, in edges of the adjacency graph", 400_000, _ALIKE)
NEAR_SIDES = Limit("model size, in pairs of nearly equal sides", 10_000_000, "lower the tolerance")
CANDIDATES = Limit("model size, in candidates (cell, tile, pose)", 400_000)
MONSTER_TERMS = Limit("model size, in looks that could show part of a monster", 10_000_000)
SEARCH_CHOICES = Limit("search size, in open choices", 20_000_000, _ALIKE)
LAYOUTS = Limit("layouts counted", 5_000_000)
LISTED_CELLS = Limit("cells in listed layouts", 2_000_000)
WORKERS = Limit("workers", 256)
