import csp


class Added(csp.Encoding):
    def match(self, model):
        super().match(model)
        model.require(model.row(6100) == 0)
