"""Scenes as terminal text and as picture files. It loads only when something is drawn."""
