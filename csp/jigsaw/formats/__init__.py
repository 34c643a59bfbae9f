"""Readers for tile files, piece files, patterns, rules and layouts."""
