"""JSON within our limits, with its errors at their line."""

import json

from csp.base import limits
from csp.base.text import Text


def read_json(text: Text) -> object:
    number, _ = text.first()
    source = "\n".join(line.strip() for line in text.lines)
    limits.JSON_VALUES.check(sum(map(source.count, ",[{")), text.name)
    try:
        return json.loads(source, parse_int=lambda digits: text.integer(number, digits))
    except json.JSONDecodeError as error:
        raise text.error(error.lineno, f"not valid JSON ({error.msg})") from None
    except RecursionError:
        raise text.error(number, "the JSON is nested too deeply") from None
