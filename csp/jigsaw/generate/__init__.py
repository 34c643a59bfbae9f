"""Puzzles with planted answers."""
