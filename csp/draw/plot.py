"""The usual plot of a sweep: how many instances each solver decides within a time."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import cycle
from math import ceil, floor, log10

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from csp.draw import palette

_COLOURS = (
    palette.BLUE,
    palette.VERMILION,
    palette.GREEN,
    palette.ORANGE,
    palette.PURPLE,
    palette.BLACK,
    palette.SKY,
)
_QUICKEST = 1e-4  # seconds, the clock's own step; a logarithmic axis has no zero


def solved_against_time(seconds: Mapping[str, Sequence[float]], instances: int, kind: str) -> bytes:
    """`seconds` has, for each line, the times of the runs that decided their puzzle."""
    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds a run", ylabel="instances solved")
    every = [max(time, _QUICKEST) for times in seconds.values() for time in times] or [1.0]
    # Whole powers of ten, so that however narrow the range is, two labels show and none overlap.
    first, last = 10 ** floor(log10(min(every) / 1.1)), 10 ** ceil(log10(max(every) * 1.1))
    axes.set_xlim(first, last)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    styles = zip(cycle(_COLOURS), cycle("osD^vPX"))
    for (name, times), (colour, marker) in zip(seconds.items(), styles, strict=False):
        steps = [max(time, _QUICKEST) for time in sorted(times)]
        counts = [*range(1, len(steps) + 1), len(steps)]
        axes.step(
            [*steps, last],
            counts,
            where="post",
            color=[part / 255 for part in colour],
            marker=marker,
            markevery=list(range(len(steps))),
            label=f"{_plain(name)}: {len(steps)} of {instances}",
        )
    axes.set_ylim(0, instances + 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    figure.savefig(file := BytesIO(), format=kind, dpi=120)
    return file.getvalue()


def _plain(name: str) -> str:
    """A user's name for an encoding, so that it is no formula and the font has its characters."""
    return name.encode("ascii", "backslashreplace").decode().replace("$", r"\$").lstrip("_")
