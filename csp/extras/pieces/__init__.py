"""Read coloured pieces: as a list (`lists`), as TetraVex (`tetravex`), or as a URL (`links`).

A list passes through these steps.

    comments   tells its lines from titles and comments
    rows       splits the lines into cells, and finds the size, the ids and the sides
    colours    numbers the colours, and chooses the default rules by `frames` and `halves`

In those steps a cell is one field of a row, as in a spreadsheet, and not a place on the board. A
*frame* is the pieces that show the rim's colour, and so lie on it.
"""
