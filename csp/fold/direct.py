"""Send every dot straight to its last place, without making the sheets in between.

A fold along x leaves y alone, so each distinct coordinate is followed once, through its own
axis's folds. Its *route* is where it ends, with one bit for each fold that mirrored it. Two dots
have met by fold k exactly when their routes differ in the first k bits alone, which gives the
count after every fold from one sort.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress
from operator import xor

from csp.fold.sheet import CreaseError, Fold, Folded
from csp.scenes import Dot
from csp.watch import Watch


def transform(dots: Sequence[Dot], folds: Sequence[Fold], watch: Watch) -> Folded:
    bits = len(folds)
    across = _routes({x for x, _ in dots}, "x", folds, watch)
    down = _routes({y for _, y in dots}, "y", folds, watch)

    # Pack both ends into one number; the axes use different bits, so routes simply add.
    left, top = min(across.values()) >> bits, min(down.values()) >> bits
    height = (max(down.values()) >> bits) - top + 1
    across = {x: _moved(route, left, height, bits) for x, route in across.items()}
    down = {y: _moved(route, top, 1, bits) for y, route in down.items()}
    routes = sorted([across[x] + down[y] for x, y in dots])
    watch.tick()

    gaps = list(map(int.bit_length, map(xor, routes, routes[1:])))
    meetings = Counter(gaps)
    counts = [len(routes) - met for met in accumulate(meetings[k] for k in range(bits + 1))]
    apart = [routes[0], *compress(routes[1:], map(bits.__lt__, gaps))]
    ends = (divmod(route >> bits, height) for route in apart)
    return Folded(counts[1:], {(x + left, y + top) for x, y in ends})


def _moved(route: int, origin: int, stride: int, bits: int) -> int:
    """The route with its end counted from an origin, in strides."""
    end, mirrored = divmod(route, 1 << bits)
    return (end - origin) * stride << bits | mirrored


def _routes(starts: set[int], axis: str, folds: Sequence[Fold], watch: Watch) -> dict[int, int]:
    lines = [(fold.at, 1 << k) for k, fold in enumerate(folds) if fold.axis == axis]
    routes = {}
    for start in watch.each(starts):
        place, mirrored = start, 0
        for at, bit in lines:
            if place > at:
                place, mirrored = 2 * at - place, mirrored | bit
            elif place == at:
                raise CreaseError
        routes[start] = place << len(folds) | mirrored
    return routes
