"""Decide whether two sides fit, for the graph and the solvers. The verifier has its own test."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from csp.base import limits
from csp.base.watch import Watch
from csp.jigsaw.tiles import Jigsaw, Label


class Fit(NamedTuple):
    """What it takes for two labels to fit across a seam. By default they must be equal."""

    tile_width: int = 0  # in pixels; 0 for coloured pieces
    tolerance: int = 0  # how many of a side's pixels may differ
    halves: bool = False  # whether a label fits only its other half, as 3 fits -3

    @property
    def has_pixels(self) -> bool:
        return self.tile_width > 0

    def mate(self, label: Label) -> Label:
        """The label that fits this one exactly."""
        return -label if self.halves else label

    def unmatched(self, puzzle: Jigsaw) -> dict[int, list[int]]:
        """For each tile, its sides that exactly fit no side of any other tile."""
        return puzzle.unmatched_halves if self.halves else puzzle.unmatched

    def most_seams(self, puzzle: Jigsaw) -> int:
        """An upper bound on how many seams can fit exactly, given that each uses two sides."""
        counts = puzzle.side_counts
        if self.halves:
            return sum(min(counts[label], counts[-label]) for label in counts if label > 0)
        return sum(count // 2 for count in counts.values())

    def misfit(self, one: Label, other: Label) -> int:
        """0 if two labels fit. Otherwise their Hamming distance, or 1 for colours."""
        if not self.has_pixels:
            return 0 if self.mate(one) == other else 1
        hamming_distance = (one ^ other).bit_count()
        return hamming_distance if hamming_distance > self.tolerance else 0

    def partners(self, labels: Iterable[Label], watch: Watch) -> dict[Label, list[Label]]:
        """For each label in `labels`, the labels in `labels` that fit it."""
        if self.tolerance:
            return self._near_partners(labels, watch)
        partners: dict[Label, list[Label]] = {label: [] for label in labels}
        for label in partners:
            if self.mate(label) in partners:
                partners[label].append(self.mate(label))
        return partners

    def _near_partners(self, labels: Iterable[Label], watch: Watch) -> dict[Label, list[Label]]:
        """Find the labels within the tolerance of each other, without comparing every pair.

        Split the pixels into `tolerance + 1` parts. By the pigeonhole principle, two labels that
        fit are equal on at least one part. So only labels that are equal on some part are compared.
        """
        near: dict[Label, set[Label]] = {label: set() for label in labels}
        comparisons = 0
        for part in self._parts():
            groups = defaultdict(list)
            for label in near:
                groups[label & part].append(label)
            comparisons += sum(len(group) ** 2 for group in groups.values())
            limits.NEAR_SIDES.check(comparisons)
            for group in groups.values():
                for label in watch.ticking(group):
                    near[label].update(other for other in group if not self.misfit(label, other))
        return {label: sorted(others) for label, others in near.items()}

    def _parts(self) -> list[int]:
        """Split the pixels round-robin into bitmasks: 4 pixels at tolerance 1 give 0101, 1010."""
        # If every pixel may differ, the last mask is empty, and so all labels are equal on it.
        count = min(self.tolerance, self.tile_width) + 1
        masks = [0] * count
        for pixel in range(self.tile_width):
            masks[pixel % count] |= 1 << pixel
        return masks
