"""Rules: what they are written against, the built-in ones, and how they are typed."""
