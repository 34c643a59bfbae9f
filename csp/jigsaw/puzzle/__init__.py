"""What a jigsaw is, what rules may ask of it, and when a layout solves it."""
