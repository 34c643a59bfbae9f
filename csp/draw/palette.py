"""Colours, from Okabe and Ito's set for colour-blind readers. No meaning rests on colour alone."""

Colour = tuple[int, int, int]

BLACK, WHITE, GREY = (0, 0, 0), (255, 255, 255), (120, 120, 120)
ORANGE, SKY, GREEN, YELLOW = (230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66)
BLUE, VERMILION, PURPLE = (0, 114, 178), (213, 94, 0), (204, 121, 167)

WATER: Colour = (8, 36, 64)
WAVE = BLUE
MONSTER = YELLOW
BROKEN = VERMILION

_HUES = (ORANGE, SKY, GREEN, YELLOW, BLUE, VERMILION, PURPLE)


def piece_colour(number: int) -> Colour:
    """Seven hues, then the same lighter, then darker. The name is always written on top."""
    if number == 0:
        return GREY
    number = abs(number)  # the two halves of a name look alike, as they do on a card
    shade, hue = divmod(number - 1, len(_HUES))
    towards, amount = ((BLACK, 0.0), (WHITE, 0.6), (BLACK, 0.5))[shade % 3]
    red, green, blue = (
        round(a + (b - a) * amount) for a, b in zip(_HUES[hue], towards, strict=True)
    )
    return red, green, blue


def ink_on(colour: Colour) -> Colour:
    red, green, blue = colour
    return BLACK if 0.3 * red + 0.6 * green + 0.1 * blue > 125 else WHITE
