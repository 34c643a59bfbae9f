"""For any jigsaw: an encoding of our own. Run it with `--load` and `--encoding supports`."""

import csp


class Supports(csp.Encoding):
    """Each candidate implies that, beyond each of its seams, one that fits it is chosen."""

    def match(self, model: csp.Model) -> None:
        for seam in model.seams:
            (cell, side), (other, facing) = seam.ends
            beyond = model.literals(other)
            for look, literal in model.literals(cell).items():
                labels = model.partners.get(look.sides[side], set())
                fits = [x for each, x in beyond.items() if each.sides[facing] in labels]
                model.cp.add_bool_or([~literal, *fits])
