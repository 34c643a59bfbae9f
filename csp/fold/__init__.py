"""Transparent Origami: fold a sheet of dots, and read the letters."""
