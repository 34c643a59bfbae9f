"""All that judges someone else's answers. It says only what it can show."""
