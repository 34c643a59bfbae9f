"""Jurassic Jigsaw: square tiles, laid so that touching sides fit. `cpsat/` has its models.

    tiles, fit           the tiles, their looks, and when two sides fit
    graph                the adjacency graph, in networkx
    greedy               the independent reference solver
    verifier, reference  check a layout, and work out its answers a second time
    monsters             joins the picture, and hunts in it
    problem, rules/      a puzzle on a board under rules, which is what a solver is given
    backtracking         fills cells that leave hardly any choice
    answer               what a solver gives back
    symmetry, census     images and twins, and how often sides repeat

docs/words.md is the glossary. The code also leans on these words, which users seldom meet.

    placement    a tile's id with a pose                                    1951f1
    look         a tile as it looks in one pose, with its sides' labels     a `Look`
    reading      what a side shows: its pixels, or its colour               "##."
    code         a label as rules see it; its rank, on very wide tiles      6
    mate         the label that fits another exactly                        6, or under halves -6
    kind         a set of twins                                             [2, 7]
    sighting     the top left of a monster in the joined picture            (2, 2)
    zone         cells in which the rules allow the same looks              all the inner cells
    merit        a layout's score for each goal; the greater is the better  (3, 27)
"""
