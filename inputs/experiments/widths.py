"""Plot where greedy stops working and where CP-SAT works hardest, as the tiles get narrower."""

import pandas

import csp

cases = []
for width in range(3, 13):
    for seed in range(10):
        cases.append(csp.generate.jigsaw(size="4x4", tile_size=width, edges="repeated", seed=seed))
runs = pandas.DataFrame(csp.compare(cases, ["greedy", "cpsat"], ["onehot"]).rows())
runs["solved by greedy, of 10"] = (runs.solver == "greedy") & (runs.status == "solved")
widths = runs.groupby("tile_size").agg({"solved by greedy, of 10": "sum", "conflicts": "median"})
widths.plot(subplots=True, marker="o")[0].figure.savefig("widths.png")
