"""Draw a result as terminal text (`terminal`) or as a picture file (`images`).

The input is a "scene", which is plain data from `csp.base.scenes`: a `Sea` for a pixel jigsaw, a
`Mosaic` for coloured pieces, a `Paper` for a fold, or a `Network` for the adjacency graph.
"""
