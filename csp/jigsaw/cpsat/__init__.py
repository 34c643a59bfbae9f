"""The CP-SAT route: adjacency graph, then candidates, then the model."""
