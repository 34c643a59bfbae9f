"""Jurassic Jigsaw and its relatives: square tiles, laid so that touching sides match."""
