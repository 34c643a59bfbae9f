"""Which side labels may meet across a seam when some pixels are allowed to differ."""

from collections import defaultdict
from collections.abc import Iterable

from csp import limits
from csp.jigsaw.tiles import Label
from csp.watch import Watch


def near_labels(
    labels: Iterable[Label], width: int, tolerance: int, watch: Watch
) -> dict[Label, list[Label]]:
    """For each label, those that differ from it in at most `tolerance` bits, itself included.

    Deal the bits into `tolerance + 1` hands: near labels agree on at least one whole hand, so
    only labels that share a hand need comparing.
    """
    if not tolerance:
        return {label: [label] for label in labels}
    near: dict[Label, set[Label]] = {label: set() for label in labels}
    hands, compared = min(tolerance, width) + 1, 0
    for hand in range(hands):
        mask = sum(1 << bit for bit in range(hand, width, hands))
        groups = defaultdict(list)
        for label in near:
            groups[label & mask].append(label)
        compared += sum(len(group) ** 2 for group in groups.values())
        limits.NEAR_SIDES.check(compared)
        for group in groups.values():
            for label in watch.each(group):
                near[label].update(b for b in group if (label ^ b).bit_count() <= tolerance)
    return {label: sorted(others) for label, others in near.items()}
