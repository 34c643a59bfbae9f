"""Send every dot straight to its last place, without making the sheets in between.

A fold along x leaves y alone, so each distinct coordinate is followed once, through its own
axis's folds. Its *route* is where it ends, with one bit for each fold that mirrored it. Two dots
have met by fold k exactly when their routes differ in the first k bits alone, which gives the
count after every fold from one sort.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from operator import xor

from csp.fold.sheet import CreaseError, Fold, Folded
from csp.scenes import Dot
from csp.watch import Watch


def transform(dots: Sequence[Dot], folds: Sequence[Fold], watch: Watch) -> Folded:
    bits = len(folds)
    across = _routes({x for x, _ in dots}, "x", folds, watch)
    down = _routes({y for _, y in dots}, "y", folds, watch)

    # Pack both ends into one number; the axes use different bits, so routes simply add.
    top = min(down.values()) >> bits
    height = (max(down.values()) >> bits) - top + 1
    stride = (height - 1) << bits
    across = {x: route + (route >> bits) * stride for x, route in across.items()}
    down = {y: route - (top << bits) for y, route in down.items()}
    routes = sorted({across[x] + down[y] for x, y in dots})
    watch.tick()

    meetings = Counter(gap.bit_length() for gap in map(xor, routes, routes[1:]) if gap > 0)
    counts = [len(routes) - met for met in accumulate(meetings[k + 1] for k in range(bits))]
    ends = (divmod(end, height) for end in {route >> bits for route in routes})
    return Folded(counts, {(x, y + top) for x, y in ends})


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
