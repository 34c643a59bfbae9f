def constrain(model):
    seams = sum(model.joined[edge] for edge in model.graph.edges(6100, keys=True))
    model.require(seams == 2, name="6100 has two neighbours")
    return model.row(6100) == 0
