def constrain(model):
    model.require(model.row(6100) == 0, name="top")
    model.prefer(model.row(2616) == 0, weight=2, name="opposite on top")
    yield model.col(6100) == 2
