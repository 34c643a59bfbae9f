"""The cactus plot of `csp compare --image`: how many runs of each solver end within a time."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import cycle
from math import ceil, floor, log10
from textwrap import fill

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
# With 8 markers and 7 colours, a combination repeats only after 56 curves.
_MARKERS = ("o", "s", "D", "^", "v", "P", "X", "*")
# Times arrive rounded to this many seconds. A time of 0 is raised to it, as a log axis has no 0.
_QUICKEST = 1e-4
_CLEARANCE = 1.1  # the axis extends beyond the extreme times by at least this factor

# These are in inches. The legend is below the axes, and the figure grows to hold it.
_WIDTH = 8
_AXES_HEIGHT = 4.5
_LEGEND_LINE_HEIGHT = 0.22
_CHARACTERS_PER_LINE = 80


def solved_against_time(seconds: Mapping[str, Sequence[float]], runs: int, extension: str) -> bytes:
    """Give the plot as the bytes of a file with this `extension`, such as "png" or "svg".

    `seconds` has, for each curve of the plot, the times of the runs that decided their puzzle.
    `runs` is how many runs each curve had in all: one for each puzzle and seed.
    """
    curves = {}
    for name, times in seconds.items():
        curves[name] = sorted(max(time, _QUICKEST) for time in times)
    start, end = _time_range([time for times in curves.values() for time in times])

    labels = [_label(name, len(times), runs) for name, times in curves.items()]
    legend_lines = sum(len(label.splitlines()) for label in labels)
    height = _AXES_HEIGHT + _LEGEND_LINE_HEIGHT * legend_lines

    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds a run", ylabel="runs decided")
    for times, label, colour, marker in zip(
        curves.values(), labels, cycle(_COLOURS), cycle(_MARKERS)
    ):
        _draw_staircase(axes, times, end, label, colour, marker)

    axes.set_xlim(start, end)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_ylim(0, runs + 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    # A label may hold an option such as `--rule`, whose dashes run together in a proportional font.
    figure.legend(loc="outside lower left", frameon=False, prop={"family": "monospace"})

    file = BytesIO()
    figure.savefig(file, format=extension, dpi=120)
    return file.getvalue()


def _time_range(times: list[float]) -> tuple[float, float]:
    """Round the range of the times out to powers of ten, so the axis has at least two labels."""
    shortest = min(times, default=1.0) / _CLEARANCE
    longest = max(times, default=1.0) * _CLEARANCE
    return 10 ** floor(log10(shortest)), 10 ** ceil(log10(longest))


def _draw_staircase(
    axes: Axes, times: list[float], end: float, label: str, colour: palette.Colour, marker: str
) -> None:
    """Draw a curve that rises by one at each time, and then runs level to the end of the axis."""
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


def _label(name: str, solved: int, runs: int) -> str:
    """Give a curve's entry in the legend. A long one is wrapped, but not at an option's dashes."""
    return fill(
        f"{_literal(name)}: {solved} of {runs}", _CHARACTERS_PER_LINE, break_on_hyphens=False
    )


def _literal(name: str) -> str:
    """Make a user's name for a variant safe to put in matplotlib's legend."""
    name = name.encode("ascii", "backslashreplace").decode()  # the font may lack other characters
    name = name.replace("$", r"\$")  # a dollar sign would start a formula
    return name.lstrip("_")  # a leading underscore would hide the curve from the legend
