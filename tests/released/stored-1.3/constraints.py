def constrain(model):
    model.require(model.any_of(model.row(6100) == 0, model.col(6100) == 0), name="top or left")
    return model.all_of(~model.at(6100, 0, 0))
