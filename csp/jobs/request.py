"""`Request`: combine a puzzle with a caller's options, and make a `Problem` for any board."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from csp.base.errors import InputError, plural
from csp.base.grid import Picture, Size, rectangles
from csp.base.text import Text
from csp.cpsat.settings import OwnCode
from csp.extras.pieces.frames import check_frame, framed_board
from csp.jigsaw.fit import Fit
from csp.jigsaw.monsters import SEA_MONSTER
from csp.jigsaw.problem import OwnConstraints, Problem
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.rules.syntax import ParsedRule, read_rule, read_rules
from csp.jigsaw.tiles import Jigsaw
from csp.options import Options
from csp.reading.layout_file import PartialLayout, as_it_lies, as_partial_layout
from csp.reading.pattern_file import read_pattern


@dataclass(frozen=True)
class Request:
    """What a caller asks of a jigsaw. It becomes a `Problem` once a board is chosen."""

    puzzle: Jigsaw
    options: Options
    own_constraints: OwnConstraints | None = None
    own_code: OwnCode = field(default_factory=OwnCode)
    is_contradicted: bool = False  # as in `Problem`

    @property
    def own_encoding(self) -> str | None:
        return self.own_code.encoder.name if self.own_code.encoder else None

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The user's rules, with one for each tile that `--pins` places."""
        if self._problem_of_model:
            return self._problem_of_model.rules
        return tuple(parsed.rule for parsed in self._parsed_rules)

    @cached_property
    def pattern(self) -> tuple[Picture, list[str]]:
        """The monster's picture, and any warnings from reading it."""
        if self.options.pattern is None:
            return SEA_MONSTER, []
        return read_pattern(self.options.pattern)

    @cached_property
    def start(self) -> PartialLayout | None:
        """The layout to start from.

        Under `--best`, if the puzzle's file is a link, the default is the layout in that link,
        unless the user gave `--pins` or another size.
        """
        if self.options.start is not None:
            return as_partial_layout(self.options.start, self.puzzle)
        if not self.options.best or self._pinned_layouts:
            return None
        link = as_it_lies(self.puzzle)
        return link if link and self.options.size in (None, link.board) else None

    @cached_property
    def known_board(self) -> Size | None:
        """The board that the user, a layout, the file's header or the pieces' frame gives."""
        puzzle = self.puzzle
        given = self.options.size or self._board_of_a_layout or puzzle.piece_file.board
        if given:
            return given
        for rule in self._rules_of_the_format:
            if rule.form is builtin.rim_colour:
                framed = framed_board(puzzle, *rule.arguments)
                if framed:
                    return framed
        # If a frame is assumed but none was found, refuse the pieces, citing the squarest board.
        self._check_frame(rectangles(len(puzzle.tiles))[0])
        return None

    @cached_property
    def fit(self) -> Fit:
        """When two sides fit. That is the same on any board, so a 1x1 board will do."""
        return Problem(self.puzzle, Size(1, 1), self.rules, tuple(self._defaults)).fit

    @property
    def motifs(self) -> str | None:
        """The `motifs_order` parameter of an input link, to be copied to the link that we print."""
        orders = [self.puzzle.piece_file.motifs, *(given.motifs for given in self._given_layouts)]
        return next((order for order in orders if order), None)

    def names_only_cells_of(self, board: Size) -> bool:
        """Whether every cell, row and column that the rules name is on the board."""
        return not any(parsed.off_board(board) for parsed in self._parsed_rules)

    def problem_on(self, board: Size) -> Problem:
        """The problem on a board. Raises `InputError` if it does not suit the tiles or rules."""
        monster, _ = self.pattern
        if self._problem_of_model:
            return replace(
                self._problem_of_model,
                own_constraints=self.own_constraints,
                is_contradicted=self.is_contradicted,
                monster=monster,
            )
        if board.area > len(self.puzzle.tiles):
            have = plural(len(self.puzzle.tiles), "tile")
            raise InputError(f"the {board} board has {board.area:,} cells, but there are {have}")
        for parsed in (*self._parsed_rules, *self._pins_of_the_file(board)):
            if error := parsed.off_board(board):
                raise error
        self._check_frame(board)
        return replace(
            self.bare_problem_on(board),
            rules=self.rules,
            match_seams=not self.options.best,
            own_constraints=self.own_constraints,
            own_encoding=self.own_encoding,
            left_out=frozenset(self.options.without),
            withheld=self.options.withheld,
            is_contradicted=self.is_contradicted,
            monster=monster,
        )

    def bare_problem_on(self, board: Size) -> Problem:
        """The problem under only the defaults and the rules that say what sort of puzzle it is.

        It is used to test whether the tiles fill a board, whatever else the user asks for.
        """
        rules = tuple(rule for rule in self.rules if self._says_what_sort_of_puzzle(rule))
        pins = (parsed.rule for parsed in self._pins_of_the_file(board))
        return Problem(self.puzzle, board, rules, (*self._defaults, *pins))

    def _says_what_sort_of_puzzle(self, rule: Rule) -> bool:
        if rule.form in (builtin.wrap, builtin.halves, builtin.tolerance):
            return True
        # Rules such as "rim 0" and "no flips" define a puzzle of pieces, as its defaults do.
        is_about_rim_or_poses = rule.form.look_test is not None
        return is_about_rim_or_poses and not self.puzzle.has_pixels

    @property
    def _problem_of_model(self) -> Problem | None:
        """If the caller gave a `csp.Model`, the problem that the model was built for."""
        return self.own_code.model.problem if self.own_code.model else None

    @cached_property
    def _parsed_rules(self) -> list[ParsedRule]:
        texts = list(self.options.rules)
        for layout in self._pinned_layouts:
            pins = [
                builtin.pin_rule(tile, cell, layout.poses.get(cell))
                for cell, tile in layout.tiles.items()
            ]
            texts.append(Text(None, [pin.text for pin in pins]))
        return read_rules(texts, self.puzzle)

    @cached_property
    def _pinned_layouts(self) -> list[PartialLayout]:
        return [as_partial_layout(layout, self.puzzle) for layout in self.options.pins]

    @property
    def _given_layouts(self) -> list[PartialLayout]:
        return [*self._pinned_layouts, self.start] if self.start else self._pinned_layouts

    @property
    def _board_of_a_layout(self) -> Size | None:
        """The board of a given layout, if it has a cell for each tile."""
        for given in self._given_layouts:
            if given.board.area == len(self.puzzle.tiles):
                return given.board
        return None

    @cached_property
    def _rules_of_the_format(self) -> list[Rule]:
        return [read_rule(text, self.puzzle).rule for text in self.puzzle.piece_file.default_rules]

    @cached_property
    def _defaults(self) -> list[Rule]:
        """The format's rules, except those that a user's rule on the same topic replaces."""
        if not self.options.default_rules:
            return []
        replaced = {topic for rule in self.rules for topic in rule.form.topics}
        return [rule for rule in self._rules_of_the_format if replaced.isdisjoint(rule.form.topics)]

    def _pins_of_the_file(self, board: Size) -> list[ParsedRule]:
        """The pins of a TetraVex file, which may fix piece n in the nth cell in reading order."""
        if not self.options.default_rules:
            return []
        pins = [
            builtin.pin_rule(tile, divmod(tile - 1, board.cols))
            for tile in self.puzzle.piece_file.pinned
        ]
        return [read_rule(pin.text, self.puzzle) for pin in pins]

    def _check_frame(self, board: Size) -> None:
        """Refuse pieces that lack the frame which their format assumes."""
        for rule in self._defaults:
            if rule.form is builtin.rim_colour:
                check_frame(self.puzzle, board, *rule.arguments)
