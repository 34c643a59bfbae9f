import csp


class Equal(csp.Encoding):
    def match(self, model):
        for seam in model.seams:
            one, other = (
                model.value(cell, f"label{side}", lambda look, side=side: look.sides[side])
                for cell, side in seam.ends
            )
            model.cp.add(one == other)
