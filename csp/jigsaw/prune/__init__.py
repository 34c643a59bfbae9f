"""What the adjacency graph rules out before CP-SAT starts. No step may lose a layout."""
