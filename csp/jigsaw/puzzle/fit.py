"""When two sides fit. The graph and every solver ask here; the verifier keeps its own version."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from csp.base import limits
from csp.base.watch import Watch
from csp.jigsaw.puzzle.tiles import Jigsaw, Label


class Fit(NamedTuple):
    pixels: int = 0  # along a side; coloured pieces have none
    tolerance: int = 0
    halves: bool = False  # the two halves of a name have the labels `k` and `-k`

    def mate(self, label: Label) -> Label:
        """The label that fits it exactly."""
        return -label if self.halves else label

    def unmatched(self, puzzle: Jigsaw) -> dict[int, list[int]]:
        """For each tile, its sides that exactly fit no side of any other tile."""
        return puzzle.unmatched_halves if self.halves else puzzle.unmatched

    def most_seams(self, puzzle: Jigsaw) -> int:
        """How many seams could fit exactly, as each uses up two sides."""
        shapes = puzzle.shapes
        if not self.halves:
            return sum(count // 2 for count in shapes.values())
        return sum(min(count, shapes[-label]) for label, count in shapes.items() if label > 0)

    def misfit(self, one: Label, other: Label) -> int:
        """0 if two labels fit; or else how many pixels differ, which for colours is 1."""
        if not self.pixels:
            return int(self.mate(one) != other)
        differing = (one ^ other).bit_count()
        return differing if differing > self.tolerance else 0

    def partners(self, labels: Iterable[Label], watch: Watch) -> dict[Label, list[Label]]:
        """For each of some labels, those of them that it fits."""
        if not self.tolerance:
            known = dict.fromkeys(labels)
            return {x: [self.mate(x)] if self.mate(x) in known else [] for x in known}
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
