def constrain(model):
    model.cp.Add(model.max(model.row(6100), model.col(6100)) == 2)
    yield model.all_of(model.row(6100) == model.col(6100), ~model.at(6100, 0, 0))
