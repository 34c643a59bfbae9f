"""Readers for tile files, piece files, patterns and layouts.

Each takes a `Text`, and raises an `InputError` that names the line of any fault.

    tiles, patterns           blocks of pixels, and the shape to hunt for
    pieces, tetravex, links   coloured pieces: as a list, as TetraVex, or as a board viewer's URL
    layouts, grids            layouts that a user gives

A list of pieces passes through these steps:

    vocabulary   tells its lines from titles and comments
    written      splits the lines into rows of cells
    headers      reads the board's size, and the names of the columns
    columns      picks each piece's id and sides out of its row
    labels       gives each colour a number
    defaults     chooses the default rules, with the help of the modules `frames` and `halves`

In those steps a cell is one field of a row, as in a spreadsheet, and not a place on the board.
"""
