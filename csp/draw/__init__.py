"""Scenes as terminal text and as picture files."""
