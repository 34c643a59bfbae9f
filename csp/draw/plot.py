"""The cactus plot of a sweep, which shows how many instances each solver decides in a time."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import cycle
from math import ceil, floor, log10

from matplotlib.axes import Axes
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
_MARKERS = ("o", "s", "D", "^", "v", "P", "X")  # circle, square, diamond, triangles, plus, cross
_QUICKEST = 1e-4  # seconds, the clock's own step; a logarithmic axis has no zero
_CLEARANCE = 1.1  # the least factor between a time and an end of the axis


def solved_against_time(seconds: Mapping[str, Sequence[float]], instances: int, kind: str) -> bytes:
    """Give the plot as a file of some `kind`, such as "png" or "svg".

    `seconds` has, for each line of the plot, the times of the runs that decided their puzzle.
    """
    lines = {}
    for name, times in seconds.items():
        lines[name] = sorted(max(time, _QUICKEST) for time in times)
    start, end = _time_range([time for times in lines.values() for time in times])

    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds a run", ylabel="instances solved")
    for (name, times), colour, marker in zip(lines.items(), cycle(_COLOURS), cycle(_MARKERS)):
        label = f"{_literal(name)}: {len(times)} of {instances}"
        _draw_staircase(axes, times, end, label, colour, marker)

    axes.set_xlim(start, end)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_ylim(0, instances + 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")

    file = BytesIO()
    figure.savefig(file, format=kind, dpi=120)
    return file.getvalue()


def _time_range(times: list[float]) -> tuple[float, float]:
    """Give powers of ten around the times, so that two labels show however close the times are."""
    shortest = min(times, default=1.0) / _CLEARANCE
    longest = max(times, default=1.0) * _CLEARANCE
    return 10 ** floor(log10(shortest)), 10 ** ceil(log10(longest))


def _draw_staircase(
    axes: Axes, times: list[float], end: float, label: str, colour: palette.Colour, marker: str
) -> None:
    """Draw a line that rises by one at each time, and then runs level to the end of the axis."""
    solved = len(times)
    axes.step(
        [*times, end],
        [*range(1, solved + 1), solved],
        where="post",
        color=[part / 255 for part in colour],
        marker=marker,
        markevery=list(range(solved)),  # all points but the one at the end
        label=label,
    )


def _literal(name: str) -> str:
    """Make a user's name for an encoding safe to put in matplotlib's legend."""
    name = name.encode("ascii", "backslashreplace").decode()  # the font may lack other characters
    name = name.replace("$", r"\$")  # it would start a formula
    return name.lstrip("_")  # it would hide the line from the legend
