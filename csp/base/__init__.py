"""The lowest layer, which all the others import: geometry, text, time, limits and errors."""
