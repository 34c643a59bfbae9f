"""Colours, from Okabe and Ito's set for colour-blind readers. No meaning rests on colour alone."""

Colour = tuple[int, int, int]  # red, green and blue, from 0 to 255

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)
GREY = (120, 120, 120)
ORANGE = (230, 159, 0)
SKY = (86, 180, 233)
GREEN = (0, 158, 115)
YELLOW = (240, 228, 66)
BLUE = (0, 114, 178)
VERMILION = (213, 94, 0)
PURPLE = (204, 121, 167)

# For the joined picture. BROKEN is for a mismatched seam.
WATER = (8, 36, 64)
WAVE = BLUE
MONSTER = YELLOW
BROKEN = VERMILION

# For a board that the greedy solver could not finish.
EMPTY = (236, 236, 236)
HATCHING = (176, 176, 176)
MISTAKE = VERMILION
DEAD_END = BLACK

# For the edges of the adjacency graph.
SEAM = BLUE  # the two sides touch in the layout
CHANCE = VERMILION  # the two sides fit, but do not touch in the layout
MATCH = (70, 70, 70)  # any edge, when there is no layout

_HUES = (ORANGE, SKY, GREEN, YELLOW, BLUE, VERMILION, PURPLE)
_MIDDLE_BRIGHTNESS = 125  # about half of white's


def _mixed(colour: Colour, other: Colour, share: float) -> Colour:
    """Interpolate linearly: a `share` of 0 gives `colour`, and a `share` of 1 gives `other`."""
    red, green, blue = (
        round(start + (end - start) * share) for start, end in zip(colour, other, strict=True)
    )
    return red, green, blue


_LIGHT_HUES = tuple(_mixed(hue, WHITE, 0.6) for hue in _HUES)
_DARK_HUES = tuple(_mixed(hue, BLACK, 0.5) for hue in _HUES)
_PIECE_COLOURS = _HUES + _LIGHT_HUES + _DARK_HUES


def piece_colour(label: int) -> Colour:
    """Give the fill for a side's label. Fills repeat, so callers write the side's name on top."""
    if label == 0:  # by convention, the rim's colour
        return GREY
    number = abs(label)  # two halves, such as 6 and -6, share a fill
    return _PIECE_COLOURS[(number - 1) % len(_PIECE_COLOURS)]


def ink_on(background: Colour) -> Colour:
    """Choose black or white, whichever is easier to read on a background."""
    red, green, blue = background
    brightness = 0.3 * red + 0.6 * green + 0.1 * blue  # the luma weights of BT.601, rounded
    return BLACK if brightness > _MIDDLE_BRIGHTNESS else WHITE
