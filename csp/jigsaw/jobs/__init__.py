"""What is asked of a jigsaw: solve, count, verify. A job yields reports as it goes."""
