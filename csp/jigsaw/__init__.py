"""Jurassic Jigsaw and its relatives: square tiles, laid so that touching sides fit.

tile     a square of pixels, or a piece with a colour on each side
pose     one of the eight ways to flip and turn it
look     a tile as it looks in a pose; a symmetric tile has fewer looks than poses
label    the number that a look shows on one side: its pixels in binary, or its colour
seam     where two cells of the board touch; the board's outer sides are its rim
layout   a tile and a pose for each cell; a tile that is left over is a spare
image    a layout with the whole board turned or flipped
twins    identical tiles, which are interchangeable values
block    four looks that fit together two by two
judged   of a rule: not modelled, but tested on each finished layout
"""
