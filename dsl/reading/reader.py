"""What reading one scenario keeps track of: its problems, and the fragments that it is inside."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ...common.generic import T
from ...common.text import closest
from ..diagnostics import Diagnostic, LoadError, Span
from ..expressions import Expression, broken_expression
from ..model import Use, Vars
from ..nodes import Node
from ..validation import validate
from .fixtures import Fixtures
from .parsing import closing, parse_stretch, parse_whole
from .shapes import shape
from .templates import DATA, Form, Pieces, Template


@dataclass
class Reader:
    fixtures: Fixtures
    fragments: Mapping[str, Node] | None
    """None if `pack.yaml` could not be read."""
    problems: dict[tuple[Span, str, str], Diagnostic] = field(default_factory=dict[tuple[Span, str, str], Diagnostic])
    uses: tuple[Use, ...] = ()
    used: dict[str, Node] = field(default_factory=dict[str, Node])
    once: bool = False
    """Whether to pass over a fragment that has been read before, as when a pack is checked by itself."""
    incomplete: bool = False
    """Whether something that may define names, or hold the checks, could not be read."""

    @property
    def via(self) -> tuple[Span, ...]:
        return tuple(use.span for use in reversed(self.uses))

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems.values())

    def add(self, problems: Iterable[Diagnostic]) -> None:
        for problem in problems:
            key = problem.span, problem.rule, problem.message
            self.problems.setdefault(key, replace(problem, via=self.via) if self.uses else problem)

    def error(self, node: Node, rule: str, message: str, mend: str | None) -> None:
        self.add([Diagnostic(node.span, rule, message, mend)])

    def check(self, node: Node, name: str, *, label: str | None = None, unfilled: bool = True) -> tuple[Node, bool]:
        """Validates `node`, and says whether it is valid.

        The node that comes back has text where text is wanted, no `x-` keys, and misspelt keys put right so that
        they cause no follow-on errors.
        """
        schema, node = shape(name), node.having(node.value)
        problems = validate(node, schema, name=name if label is None else label, unfilled=unfilled)
        self.add(problems)
        if "properties" in schema and any(key not in schema["properties"] for key in node.entries):
            node = respelt(node, schema["properties"])
        return node, not problems

    def is_fixed(self, node: Node, what: str, mend: str = "write it out") -> bool:
        """Whether the node has no `${{ }}`.

        Reports an error if it has, since its value is needed to load the scenario.
        """
        if node.is_template:
            message = f"{what} is read when the file is loaded, so it cannot come from `${{{{ }}}}`"
            self.error(node, "misplaced-template", message, mend)
            self.incomplete = True
        return not node.is_template

    def name(self, owner: Node) -> str | None:
        """The `as` name of a `stimulus` or a call."""
        node = owner.get("as")
        return node.literal if node and self.is_fixed(node, "`as`") else None

    def expression(self, node: Node) -> Expression:
        """Parses a node that has been validated. If it is not text, the schema has reported that already."""
        try:
            if isinstance(node.value, str) and node.value:
                return parse_whole(node)
        except LoadError as error:
            self.add(error.diagnostics)
        return broken_expression(node.text, node.span)

    def template(self, node: Node, form: Form[T], *, valid: bool = True) -> Template[T]:
        """Parses the `${{ }}` in a node that has been validated, and reports the faults that its form finds."""
        pieces: dict[Node, Pieces] = {}
        self._find_templates(node, pieces)
        faults = form.faults(node, self.fixtures)
        if not valid or (pieces and any(key.is_template for key in _keys_of(node))):
            faults = (fault for fault in faults if fault.rule != "missing-key")  # the key may be misspelt, or computed
        self.add(faults)
        return Template(node, form, pieces, self.fixtures, via=self.via)

    def read(self, node: Node, form: Form[T]) -> Template[T]:
        node, valid = self.check(node, form.shape)
        return self.template(node, form, valid=valid)

    def vars(self, node: Node | None) -> Vars:
        if node is None:
            return {}
        if not isinstance(node.value, dict):
            self.incomplete = True
        names = [name for name in node.entries if self.is_fixed(node.key(name), "a name")]
        return {name: self.template(node.entries[name], DATA) for name in names}

    def _find_templates(self, node: Node, found: dict[Node, Pieces]) -> None:
        if isinstance(node.value, dict):
            for name, child in node.value.items():
                if "${{" in name:
                    self._find_templates(node.key(name), found)
                self._find_templates(child, found)
        elif isinstance(node.value, list):
            for child in node.value:
                self._find_templates(child, found)
        elif node.is_template and node not in found:
            found[node] = self._split(node)

    def _split(self, node: Node) -> Pieces:
        pieces: list[str | Expression] = []
        at = 0
        while (opening := node.text.find("${{", at)) >= 0:
            pieces.append(node.text[at:opening])
            end = len(node.text)
            try:
                end = closing(node, opening)
                pieces.append(parse_stretch(node, opening + 3, end))
            except LoadError as error:
                self.add(error.diagnostics)
                pieces.append(broken_expression(node.text[opening + 3 : end], node.span))
            at = end + 2
        return tuple(piece for piece in (*pieces, node.text[at:]) if piece != "")


def respelt(node: Node, valid: Iterable[str]) -> Node:
    """A copy without `x-` keys, in which each unknown key is replaced by the likeliest valid one or left out."""
    result, keys = node.having({}), dict[str, Node]()
    for name, value in node.entries.items():
        if name in valid or "${{" in name:
            meant = name
        elif name.startswith("x-") or len(node.entries) > 100:
            continue
        else:
            meant = closest(name, [choice for choice in valid if choice not in node.entries])
        if meant is not None:
            keys[meant], result.entries[meant] = node.key(name), value
    result.keys = keys
    return result


def without(node: Node, keys: Iterable[str]) -> Node:
    if not isinstance(node.value, dict):
        return node
    return node.having({key: value for key, value in node.value.items() if key not in keys})


def _keys_of(node: Node) -> Iterable[Node]:
    for name, child in node.entries.items():
        yield node.key(name)
        yield from _keys_of(child)
    for child in node.items:
        yield from _keys_of(child)
