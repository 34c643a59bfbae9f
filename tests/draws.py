"""Seeded draws of small, ambiguous puzzles with random rules, as `csp` and `naive` take them."""

import itertools
from random import Random
from typing import NamedTuple

import naive
from support import tile_file

import csp

BOARDS = [(1, 1), (1, 2), (1, 3), (3, 1), (1, 4), (2, 2), (2, 2), (2, 3), (2, 3), (3, 2), (3, 3)]
MOST_LAYOUTS = 100


class Draw(NamedTuple):
    puzzle: object
    twin: naive.Puzzle

    @property
    def keywords(self):
        twin = self.twin
        pattern = naive.SMALL_MONSTER if self.puzzle.kind == "jigsaw" else None
        size = twin.rows, twin.cols
        return {"size": size, "rules": twin.rules, "default_rules": False, "pattern": pattern}

    def under(self, rules):
        twin = self.twin
        return Draw(self.puzzle, naive.Puzzle(twin.tiles, twin.rows, twin.cols, rules))

    def with_tiles(self, tiles):
        twin, coloured = self.twin, self.puzzle.kind == "pieces"
        rules = [rule for rule in twin.rules if rule != "halves"]
        return Draw(parsed(tiles, coloured), naive.Puzzle(tiles, twin.rows, twin.cols, rules))


def define_own_rules():
    csp.rule("same row TILE OTHER")(lambda board, a, b: board.row(a) == board.row(b))
    csp.rule("dark COL")(lambda board, col: board.pixel(0, col))

    @csp.rule("rising A B")
    def rising(board, a, b):
        yield board.tile(0, 0) + a <= board.tile(board.rows - 1, board.cols - 1) + b


def draw(seed, boards=BOARDS, most_rules=3, goals=False):
    define_own_rules()
    random = Random(seed)
    while True:
        rows, cols = random.choice(boards)
        coloured, torus = random.random() < 0.45, random.random() < 0.2
        cut = _pieces if coloured else cut_tiles
        variety = random.randint(2, 3) + rows * cols // 4
        squares = cut(random, rows, cols, torus, variety)
        halves = coloured and rows * cols > 1 and random.random() < 0.4
        if halves:
            squares = [_halved(square) for square in squares]
        elif random.random() < 0.15:  # tiles with symmetries of their own
            squares = [mirrored(square) for square in squares]
        if random.random() < 0.3:  # a spare, which is often a twin
            squares.append(
                random.choice(squares + ([] if halves else cut(random, 1, 1, False, variety)))
            )
        tiles = {id: naive.posed(x, *random.choice(naive.POSES)) for id, x in enumerate(squares, 1)}
        loose = not coloured and len(tiles) <= 6 and random.random() < 0.35
        settings = ["wrap"] * torus + ["tolerance 1"] * loose + ["halves"] * halves
        plain = naive.Puzzle(tiles, rows, cols, settings)
        layouts = list(itertools.islice(plain.layouts(), MOST_LAYOUTS + 1))
        if 0 < len(layouts) <= MOST_LAYOUTS:
            break
    rules = [_compound(random, plain, layouts, coloured) for _ in range(most_rules)]
    rules = [rule for rule in rules if not (torus and has_rim(rule))]
    rules = list(dict.fromkeys(settings + rules[: random.randint(0, most_rules)]))
    if goals:
        wishes = [_condition(random, plain, layouts, coloured) for _ in range(3)]
        rules += [f"prefer {x} weight {k + 1}" for k, x in enumerate(wishes) if not has_rim(x)]
        rules += [] if coloured or random.random() < 0.5 else ["most monsters"]
    return Draw(parsed(tiles, coloured), plain).under(rules)


def has_rim(rule):
    return "rim" in rule or "outline" in rule


def _halved(square):
    """East and south become the other halves, and the rim gets a name of its own."""
    north, east, south, west = (edge[1] for edge in naive.edges(square))
    return naive.piece(north or 9, -east or 9, -south or 9, west or 9)


def mirrored(square):
    half = len(square) // 2
    return [[*row[:-half], *row[:half][::-1]] for row in square]


def draw_tiles(seed):
    """Narrow tiles, cut from a strip or a block, which often fill another rectangle too."""
    random = Random(seed)
    rows, cols = random.choice([(1, 4), (2, 2), (1, 6), (2, 3)])
    squares = cut_tiles(random, rows, cols, False, cols + 1)
    return {id: naive.posed(x, *random.choice(naive.POSES)) for id, x in enumerate(squares, 1)}


def cut_tiles(random, rows, cols, torus, step):
    height, width = rows * step + (not torus), cols * step + (not torus)
    sheet = [random.choices("#.", k=width) for _ in range(height)]
    span = range(step + 1)
    return [
        [[sheet[(r * step + y) % height][(c * step + x) % width] for x in span] for y in span]
        for r in range(rows)
        for c in range(cols)
    ]


def _pieces(random, rows, cols, torus, variety):
    colours = range(1, variety + 1)
    north, west = (
        {
            (r, c): random.choice(colours) if torus or (r, c)[axis] else 0
            for r in range(rows)
            for c in range(cols)
        }
        for axis in (0, 1)
    )
    return [
        naive.piece(north[r, c], west[r, (c + 1) % cols], north[(r + 1) % rows, c], west[r, c])
        for r, c in north
    ]


def parsed(tiles, coloured):
    if not coloured:
        return csp.parse(tile_file({id: map("".join, rows) for id, rows in tiles.items()}))
    lines = (" ".join(str(edge[1]) for edge in naive.edges(rows)) for rows in tiles.values())
    return csp.parse("\n".join(lines))


def _compound(random, puzzle, layouts, coloured):
    if random.random() < 0.6:
        return _rule(random, puzzle, random.choice(layouts), coloured)
    parts = range(random.randint(1, 3))
    return " or ".join(_condition(random, puzzle, layouts, coloured) for _ in parts)


def _condition(random, puzzle, layouts, coloured):
    rule = "rim free"
    while rule in ("rim free", "tolerance 0"):
        rule = _rule(random, puzzle, random.choice(layouts), coloured)
    return random.choice([rule, f"not {rule}"])


def _rule(random, puzzle, layout, coloured):
    """Pins are taken from a real layout, or nearly every draw would be infeasible."""
    (row, col), (laid, turns, flipped) = random.choice(list(layout.items()))
    tile, other = random.sample([*puzzle.tiles], 2) if len(puzzle.tiles) > 1 else (laid, None)
    pin, flip = f"pin {laid} at {row},{col}", "flipped" if flipped else "unflipped"
    rim = 9 if "halves" in puzzle.rules and "wrap" not in puzzle.rules else 0
    rules = [
        *(pin, f"{pin} turns {turns}", f"{pin} {flip}", f"{pin} turns {turns} {flip}"),
        *(f"ban {laid} at {row},{col}", f"corner {tile}", f"border {tile}", f"inner {tile}"),
        *("no flips", "no turns", f"flips at most {random.randint(0, len(layout))}"),
        *("rim unmatched", "rim free", f"rim {rim}" if coloured else "tolerance 0"),
        *(f"{laid} in row {row}", f"{laid} in column {col}", f"rising {row} {col}"),
    ]
    if other:
        rules += [f"adjacent {tile} {other}", f"apart {tile} {other}", f"same row {tile} {other}"]
        rules += [f"{tile} left of {other}", f"{tile} above {other}"]
    if coloured:
        rules += [f"outline {rim}"] * 2
    else:
        rules += ["dark 0", f"monsters at least {puzzle.monsters(layout)}"] * 2
    return random.choice(rules)
