"""The manual's definitions, written out slowly and with nothing from `csp`.

A tile is a square of marks. A piece is a 3x3 square with a colour in the middle of each edge.
"""

import itertools
import re
from functools import cache

POSES = [(turns, flipped) for flipped in (False, True) for turns in range(4)]
MONSTER = ("..................#.", "#....##....##....###", ".#..#..#..#..#..#...")
SMALL_MONSTER = ("##",)


def posed(rows, turns, flipped):
    rows = tuple(tuple(row[::-1] if flipped else row) for row in rows)
    for _ in range(turns):
        rows = tuple(zip(*rows[::-1], strict=True))
    return rows


def edges(rows):
    return rows[0], tuple(row[-1] for row in rows), rows[-1], tuple(row[0] for row in rows)


def piece(north, east, south, west):
    return ((None, north, None), (west, None, east), (None, south, None))


@cache
def differing(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True))


def hunt(picture, monster=MONSTER):
    """The most monsters in any orientation, and of equals the most `#` left over."""
    body = [(r, c) for r, row in enumerate(monster) for c, x in enumerate(row) if x == "#"]
    found = []
    for pose in POSES:
        sea = posed(picture, *pose)
        filled = {(r, c) for r, row in enumerate(sea) for c, x in enumerate(row) if x == "#"}
        places = itertools.product(
            range(len(sea) - len(monster) + 1), range(len(sea[0]) - len(monster[0]) + 1)
        )
        bodies = [{(top + r, left + c) for r, c in body} for top, left in places]
        seen = [each for each in bodies if each <= filled]
        found.append((len(seen), len(filled.difference(*seen))))
    return max(found)


class Puzzle:
    """Tiles on a board under rules. A layout maps each cell to (tile, turns, flipped)."""

    def __init__(self, tiles, rows, cols, rules=()):
        self.tiles, self.rows, self.cols, self.rules = tiles, rows, cols, list(rules)
        self.cells = list(itertools.product(range(rows), range(cols)))
        self.looks = {(id, *pose): posed(tiles[id], *pose) for id in tiles for pose in POSES}
        self.plainest = {
            key: next((key[0], *pose) for pose in POSES if self.looks[key[0], *pose] == look)
            for key, look in self.looks.items()
        }
        self.edges = {key: edges(self.looks[key]) for key in self.plainest.values()}
        self.tolerance = min((int(r[10:]) for r in rules if r.startswith("tolerance")), default=0)
        self.seams = [
            ((r, c), side, ((r + down) % rows, (c + right) % cols))
            for r, c in self.cells
            for side, down, right in ((1, 0, 1), (2, 1, 0))
            if "wrap" in rules or (r + down < rows and c + right < cols)
        ]

    def layouts(self, most_broken=0):
        def extended(laid, slack):
            if len(laid) == len(self.cells):
                yield laid
                return
            cell, used = self.cells[len(laid)], {key[0] for key in laid.values()}
            closed = [seam for seam in self.seams if max(seam[0], seam[2]) == cell]
            for key in (key for key in self.edges if key[0] not in used):
                more = {**laid, cell: key}
                if (left := slack - len(self.mismatches(more, closed))) >= 0:
                    yield from extended(more, left)

        return (
            x for x in extended({}, most_broken) if all(self.holds(rule, x) for rule in self.rules)
        )

    def mismatches(self, laid, seams=None):
        """How many pixels differ along each seam that does not match."""
        counts = (
            differing(self.wanted(self.edges[laid[a]][side]), self.edges[laid[b]][(side + 2) % 4])
            for a, side, b in (self.seams if seams is None else seams)
        )
        return [count for count in counts if count > self.tolerance]

    def wanted(self, edge):
        return (None, -edge[1], None) if "halves" in self.rules else edge

    def essential(self):
        """How many layouts look different, whichever way the board lies."""

        def whole(laid):
            bands = [[self.looks[laid[r, c]] for c in range(self.cols)] for r in range(self.rows)]
            return [sum(line, ()) for band in bands for line in zip(*band, strict=True)]

        return len({frozenset(posed(whole(x), *pose) for pose in POSES) for x in self.layouts()})

    def count(self):
        """The total, and how many differ by more than turning or flipping the board."""
        layouts = list(self.layouts())
        return len(layouts), len({frozenset(self.images(layout)) for layout in layouts})

    def images(self, laid):
        ids = [[laid[r, c][0] for c in range(self.cols)] for r in range(self.rows)]
        for pose in POSES:
            looks = tuple(posed(self.looks[key], *pose) for key in sorted(laid.values()))
            yield posed(ids, *pose), looks

    def rim(self, cell):
        row, col = cell
        return row == 0, col == self.cols - 1, row == self.rows - 1, col == 0

    def picture(self, laid):
        bands = [[self.looks[laid[r, c]] for c in range(self.cols)] for r in range(self.rows)]
        inner = range(1, len(bands[0][0]) - 1)
        return [
            "".join(tile[y][x] for tile in band for x in inner) for band in bands for y in inner
        ]

    def monsters(self, laid):
        return hunt(self.picture(laid), SMALL_MONSTER)[0]

    def merit(self, laid):
        """The weight of the preferences kept; then the monsters, if the most are wanted."""
        wishes = [re.fullmatch(r"prefer (.*?)(?: weight (\d+))?", rule) for rule in self.rules]
        kept = sum(int(wish[2] or 1) for wish in wishes if wish and self.holds(wish[1], laid))
        return kept, self.monsters(laid) if "most monsters" in self.rules else 0

    def holds(self, rule, laid):
        if rule.startswith("prefer "):
            return True
        if " or " in rule:
            return any(self.holds(part, laid) for part in rule.split(" or "))
        if rule.startswith("not "):
            return not self.holds(rule[4:], laid)
        numbers = [int(word) for word in re.findall(r"\d+", rule)]
        where = {key[0]: cell for cell, key in laid.items()}
        cell = where.get(numbers[0]) if numbers else None
        sides = [
            (key[0], edge, on_rim)
            for place, key in laid.items()
            for edge, on_rim in zip(self.edges[key], self.rim(place), strict=True)
        ]
        match rule.split():
            case ["pin", *words]:
                turns = numbers[3:] or range(4)
                flips = [f for f in (False, True) if ("flipped", "unflipped")[f] not in words]
                wanted = [self.plainest[numbers[0], t, f] for t in turns for f in flips]
                return laid[numbers[1], numbers[2]] in wanted
            case ["ban", *_]:
                return cell != (numbers[1], numbers[2])
            case ["corner", _]:
                return cell in itertools.product((0, self.rows - 1), (0, self.cols - 1))
            case ["border" | "inner" as word, _]:
                return cell is not None and any(self.rim(cell)) == (word == "border")
            case ["adjacent" | "apart" as word, _, _]:
                touch = any({laid[a][0], laid[b][0]} == set(numbers) for a, _, b in self.seams)
                return touch == (word == "adjacent")
            case [_, "left", "of", _] | [_, "above", _]:
                side = 1 if "left" in rule else 2
                return any(
                    [laid[a][0], laid[b][0]] == numbers for a, s, b in self.seams if s == side
                )
            case [_, "in", "row" | "column" as axis, _]:
                return cell is not None and cell[axis == "column"] == numbers[1]
            case ["monsters", "at", "least", _]:
                return self.monsters(laid) >= numbers[0]
            case ["rising", _, _]:
                return laid[0, 0][0] + numbers[0] <= laid[self.cells[-1]][0] + numbers[1]
            case ["same", "row", _, _]:
                return len({where.get(tile, (-1, -1))[0] for tile in numbers}) == 1
            case ["dark", _]:
                return self.picture(laid)[0][numbers[0]] == "#"
            case ["no", "turns"]:
                return not any(turns for _, turns, _ in laid.values())
            case ["no", "flips"] | ["flips", "at", "most", _]:
                return sum(flipped for _, _, flipped in laid.values()) <= sum(numbers)
            case ["rim", "unmatched"]:
                return not any(
                    on_rim and self.wanted(edge) in shown
                    for id, edge, on_rim in sides
                    for other, shown in self.edges.items()
                    if other[0] != id
                )
            case ["rim", "free"] | ["wrap"] | ["halves"] | ["most", "monsters"] | ["tolerance", _]:
                return True
            case ["outline", _]:
                return all(edge[1] == numbers[0] for _, edge, on_rim in sides if on_rim)
            case ["rim", _]:
                return all((edge[1] == numbers[0]) == on_rim for _, edge, on_rim in sides)
        raise AssertionError(rule)


def laid(layout):
    return {(r, c): tuple(x) for r, row in enumerate(layout) for c, x in enumerate(row)}
