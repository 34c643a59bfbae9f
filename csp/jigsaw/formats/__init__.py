"""Readers for tile files, piece files, patterns and layouts."""
