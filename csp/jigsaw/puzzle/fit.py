"""When two sides fit. The graph and every solver ask here; the verifier keeps its own version."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from csp.base import limits
from csp.base.watch import Watch
from csp.jigsaw.puzzle.tiles import Label


class Fit(NamedTuple):
    pixels: int = 0  # along a side; coloured pieces have none
    tolerance: int = 0

    def misfit(self, one: Label, other: Label) -> int:
        """0 if two labels fit; or else how many pixels differ, which for colours is 1."""
        if not self.pixels:
            return int(one != other)
        differing = (one ^ other).bit_count()
        return differing if differing > self.tolerance else 0

    def partners(self, labels: Iterable[Label], watch: Watch) -> dict[Label, list[Label]]:
        """For each of some labels, those of them that it fits."""
        if not self.tolerance:
            return {label: [label] for label in labels}
        # Deal the bits into `tolerance + 1` hands. Labels that fit agree on a whole hand, so only
        # those that share one need comparing.
        near: dict[Label, set[Label]] = {label: set() for label in labels}
        hands, compared = min(self.tolerance, self.pixels) + 1, 0
        for hand in range(hands):
            mask = sum(1 << bit for bit in range(hand, self.pixels, hands))
            groups = defaultdict(list)
            for label in near:
                groups[label & mask].append(label)
            compared += sum(len(group) ** 2 for group in groups.values())
            limits.NEAR_SIDES.check(compared)
            for group in groups.values():
                for label in watch.each(group):
                    near[label].update(other for other in group if not self.misfit(label, other))
        return {label: sorted(others) for label, others in near.items()}
