"""What a jigsaw is: its tiles, how they fit, their graph, their symmetries and the monsters."""
