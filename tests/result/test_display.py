"""Reports print in Python and in a notebook as they do on the command line."""

import pytest
from support import INPUTS

import csp

SMALL, REPEATED = INPUTS / "jigsaw-small.txt", INPUTS / "jigsaw-repeated.txt"


class Notebook:
    """What IPython hands to `_repr_pretty_`."""

    def text(self, shown):
        self.shown = shown


@pytest.mark.parametrize(
    ("job", "arguments"),
    [
        (csp.solve, ["solve", SMALL]),
        (csp.solve, ["solve", INPUTS / "pieces.txt"]),
        (csp.solve, ["solve", INPUTS / "fold.txt"]),
        (csp.count, ["count", SMALL]),
        (csp.possible, ["possible", SMALL]),
    ],
)
def test_a_report_shows_what_the_command_line_shows(cli, job, arguments):
    report, notebook = job(csp.read(arguments[1])), Notebook()
    report._repr_pretty_(notebook, False)
    warnings = "".join(f"warning: {warning}\n" for warning in report.warnings)
    assert f"{report}\n" == cli(*arguments).out
    assert notebook.shown == f"{warnings}{report}"
    assert len(repr(report)) < 80


def test_a_notebook_shows_the_warnings_the_answers_and_the_picture():
    result, notebook = csp.solve(csp.read(INPUTS / "jigsaw-ambiguous.txt")), Notebook()
    result._repr_pretty_(notebook, False)
    assert notebook.shown == f"warning: {result.warnings[0]}\n{result}"
    assert result._repr_html_().startswith(f'<pre>{notebook.shown}</pre><img src="data:image/png')


def test_a_users_text_stays_text_in_a_notebook(small):
    model = csp.Model(small)
    model.require(model.row(6100) == 1, name="<script>")
    page = model.solve()._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
