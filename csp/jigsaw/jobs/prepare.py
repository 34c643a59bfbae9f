"""From a puzzle and a caller's options to a problem, on whichever board is to be tried."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from csp.base.errors import InputError, plural
from csp.base.grid import Picture, Size, rectangles
from csp.base.text import Text
from csp.jigsaw.formats.colours import check_frame, framed_board
from csp.jigsaw.formats.patterns import read_pattern
from csp.jigsaw.problem import Encoder, OwnConstraints, Problem
from csp.jigsaw.puzzle.fit import Fit
from csp.jigsaw.puzzle.monsters import SEA_MONSTER
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.rules.syntax import ParsedRule, read_rule, read_rules
from csp.options import Options

if TYPE_CHECKING:
    from csp.jigsaw.formats.layouts import PartialLayout


@dataclass(frozen=True)
class Request:
    puzzle: Jigsaw
    options: Options
    own: OwnConstraints | None = None
    own_encoding: Encoder | None = None

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return self._built.rules if self._built else tuple(parsed.rule for parsed in self._parsed)

    @cached_property
    def pattern(self) -> tuple[Picture, list[str]]:
        """The shape to hunt, and any warnings about it."""
        return read_pattern(self.options.pattern) if self.options.pattern else (SEA_MONSTER, [])

    @cached_property
    def known_board(self) -> Size | None:
        """The board that the user, the file's header or the pieces' frame gives."""
        puzzle = self.puzzle
        if given := self.options.size or self._board_of_a_layout or puzzle.board:
            return given
        frames = [rule for rule in self._of_the_format if rule.form is builtin.rim_colour]
        if frames and (framed := framed_board(puzzle, *frames[0].arguments)):
            return framed
        self._check_frame(rectangles(len(puzzle.tiles))[0])
        return None

    @cached_property
    def fit(self) -> Fit:
        return Problem(self.puzzle, Size(1, 1), self.rules, tuple(self._defaults)).fit

    @property
    def motifs(self) -> str | None:
        """The `motifs_order` of a link that was given, for the link that we give back."""
        given = (given.motifs for given in self.given_layouts.values())
        return self.puzzle.motifs or next(filter(None, given), None)

    def names_only_cells_of(self, board: Size) -> bool:
        return not any(parsed.off_board(board) for parsed in self._parsed)

    def problem_on(self, board: Size) -> Problem:
        if self._built:
            return replace(self._built, own=self.own, monster=self.pattern[0])
        if board.area > len(self.puzzle.tiles):
            have = plural(len(self.puzzle.tiles), "tile")
            raise InputError(f"the {board} board has {board.area:,} cells, but there are {have}")
        for parsed in (*self._parsed, *self._pins(board)):
            if error := parsed.off_board(board):
                raise error
        self._check_frame(board)
        return replace(
            self.bare_problem_on(board),
            rules=self.rules,
            match_seams=not self.options.best,
            own=self.own,
            own_encoding=self.own_encoding,
            monster=self.pattern[0],
        )

    def bare_problem_on(self, board: Size) -> Problem:
        """The tiles on a board, under no rule but those that say what sort of puzzle they are."""
        is_pieces = self.puzzle.kind == "pieces"
        rules = (
            r
            for r in self.rules
            if r.form in (builtin.wrap, builtin.halves) or (is_pieces and r.form.look_test)
        )
        pins = (parsed.rule for parsed in self._pins(board))
        return Problem(self.puzzle, board, tuple(rules), (*self._defaults, *pins))

    @property
    def _built(self) -> Problem | None:
        """The problem of a `csp.Model`, which was read when that was made."""
        return self.own.model.problem if self.own and self.own.model else None

    @cached_property
    def _parsed(self) -> list[ParsedRule]:
        texts = list(self.options.rules)
        if pins := self.given_layouts.get("pins"):
            rules = (builtin.pin_rule(id, x, pins.poses.get(x)) for x, id in pins.tiles.items())
            texts.append(Text(None, [rule.text for rule in rules]))
        return read_rules(texts, self.puzzle)

    @cached_property
    def given_layouts(self) -> "dict[str, PartialLayout]":
        """The layouts given as `pins` and `start`. Under `--best`, a link starts from its own."""
        given = {"pins": self.options.pins, "start": self.options.start}
        if not self.options.best and all(each is None for each in given.values()):
            return {}
        from csp.jigsaw.formats.layouts import as_it_lies, as_partial_layout

        found = {
            name: as_partial_layout(x, self.puzzle) for name, x in given.items() if x is not None
        }
        own = as_it_lies(self.puzzle) if self.options.best else None
        is_its_board = own and self.options.size in (None, own.board) and "pins" not in found
        return {"start": own} | found if own and is_its_board else found

    @property
    def _board_of_a_layout(self) -> Size | None:
        boards = (given.board for given in self.given_layouts.values())
        return next((board for board in boards if board.area == len(self.puzzle.tiles)), None)

    @cached_property
    def _of_the_format(self) -> list[Rule]:
        return [read_rule(text, self.puzzle).rule for text in self.puzzle.default_rules]

    @cached_property
    def _defaults(self) -> list[Rule]:
        """The format's rules, but for those on a topic that the user has spoken of."""
        replaced = {topic for rule in self.rules for topic in rule.form.topics}
        kept = [rule for rule in self._of_the_format if replaced.isdisjoint(rule.form.topics)]
        return kept if self.options.default_rules else []

    def _pins(self, board: Size) -> list[ParsedRule]:
        ids = self.puzzle.pinned if self.options.default_rules else ()
        pins = (builtin.pin_rule(id, divmod(id - 1, board.cols)) for id in ids)
        return [read_rule(rule.text, self.puzzle) for rule in pins]

    def _check_frame(self, board: Size) -> None:
        for rule in self._defaults:
            if rule.form is builtin.rim_colour:
                check_frame(self.puzzle, board, *rule.arguments)
