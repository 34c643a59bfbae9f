"""The manual's examples run, and its tables say what the code says."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest
from support import CSP, INPUTS, ROOT, needs_posix

import csp
from csp.base import limits
from csp.fold.letters import GLYPHS
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.syntax import meanings

PAGES = {path.name: path for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
TEXT = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}


def blocks(language, text):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def commands_in(block):
    """Each command of a console block, with the output that is shown for it."""
    examples = re.split(r"(?m)^\$ csp ", block)[1:]
    return [example.split("\n", 1) for example in examples]


EXAMPLES = [commands_in(block) for text in TEXT.values() for block in blocks("console", text)]
SAMPLES = re.findall(r"(?m)^\| `(\S+\.txt)`.*? \| `(.*?)` \|(.*?)\|(.*?)\|$", TEXT["formats.md"])


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=[example[0][0] for example in EXAMPLES])
def test_commands(cli, example, tmp_path, monkeypatch):
    shutil.copytree(INPUTS, tmp_path / "inputs")
    monkeypatch.chdir(tmp_path)  # since some of them write files
    for command, shown in example:
        run = cli(*shlex.split(command))
        assert run.status != 2, run.err
        assert doctest.OutputChecker().check_output(shown, run.out, doctest.ELLIPSIS), run.out


@needs_posix
@pytest.mark.slow
@pytest.mark.parametrize("command", ["solve", "count", "possible", "verify", "compare", "export"])
def test_the_examples_in_help_work_in_an_empty_folder(cli, command, tmp_path):
    _, after = cli(command, "--help").out.split("Examples:\n")
    examples = after.split("\n\n")[0]
    script = f'set -eo pipefail; csp() {{ {shlex.join(CSP)} "$@"; }}\n{examples}'
    run = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("code", blocks("python", TEXT["experiments.md"]))
def test_the_tutorial_shows_its_files_as_they_are(code):
    assert any(path.read_text().endswith(code) for path in INPUTS.glob("experiments/*.py"))


@pytest.mark.slow
def test_the_tutorials_sweep_draws_its_plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = (INPUTS / "experiments" / "widths.py").read_text()
    names = {}
    exec(code.replace("range(10)", "range(1)"), names)
    assert names["widths"]["conflicts"].idxmax() == 4
    assert (tmp_path / "widths.png").stat().st_size > 0


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if "```pycon" in TEXT[page]])
def test_python(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(
        str(PAGES[page]), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert failed == 0
    assert attempted > 0


def test_adding_a_rule_takes_one_function(small):
    [code] = blocks("python", TEXT["architecture.md"])
    exec(code, dict(vars(builtin)))
    for solver in ("cpsat", "search"):
        assert csp.count(small, rules=["upright 6100"], solver=solver).total == 2


@pytest.mark.parametrize(("name", "arguments", "part1", "part2"), SAMPLES)
def test_the_samples_are_generated_as_stated(cli, name, arguments, part1, part2):
    run = cli("generate", *arguments.split())
    assert run.out == (INPUTS / name).read_text()
    assert f"Part 1:{part1.rstrip()}" in run.err
    assert not part2.strip() or f"Part 2:{part2.rstrip()}\n" in run.err


def test_the_tables_are_complete(small):
    assert {name for name, *_ in SAMPLES} == {path.name for path in INPUTS.glob("*.txt")}
    assert "".join(sorted(GLYPHS)) in TEXT["formats.md"]
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"| {limit.name} | {limit.most:,} |" in TEXT["formats.md"]
    rules = (TEXT["rules.md"] + TEXT["pieces.md"]).replace("\\|", "|")
    for syntax in meanings():
        assert f"`{syntax}`" in rules
    result = csp.solve(small)
    for report in (result, csp.count(small), csp.possible(small), csp.verify(small, result.layout)):
        assert [key for key in report.to_dict() if f"`{key}`" not in TEXT["commands.md"]] == []


LINKS = [
    (page, target, anchor)
    for page, text in TEXT.items()
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!http)([\w/.-]*)#?([\w-]*)', text)
]


@pytest.mark.parametrize(("page", "target", "anchor"), LINKS)
def test_a_link_leads_somewhere(page, target, anchor):
    path = PAGES[page].parent / target if target else PAGES[page]
    assert path.exists()
    if anchor:
        headings = re.findall(r"(?m)^#+ (.*)", TEXT[path.name])
        assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]


def test_the_architecture_covers_every_folder():
    folders = [path.parent for path in (ROOT / "csp").rglob("__init__.py")]
    names = [folder.name for folder in folders if folder.name not in ("csp", "jigsaw")]
    assert [name for name in names if f"{name}/`" not in TEXT["architecture.md"]] == []


def test_the_readme_links_to_every_page():
    linked = {target for page, target, _ in LINKS if page == "README.md"}
    assert linked >= {f"docs/{name}" for name in PAGES if name != "README.md"}
