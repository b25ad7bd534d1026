"""Gives each node a type, and reports what cannot work. A wrong node gets type `any`, to cause no further errors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol, TypeAlias, assert_never

from ...common.text import quoted, suggest
from ..diagnostics import Diagnostic
from . import tree
from .builtins import RECORDS, Function
from .operators import Mismatch, arithmetic_result, check_comparison, conversion
from .patterns import BadPattern, compile_pattern
from .tree import Expression, Node
from .types import ANY, BOOLEAN, NUMBER, TEXT, Type, common, fits, list_of, map_of, spoken, type_of

Locals: TypeAlias = Mapping[str, Type]


@dataclass(frozen=True, slots=True)
class Site:
    """Where a name is read."""

    expression: Expression
    node: tree.Name
    called: bool
    locals: Locals
    depth: int


class NameResolver(Protocol):
    def resolve(self, site: Site) -> Type | Function | None:
        """What the name stands for. If it cannot be read here, reports why and returns None."""
        ...

    def report(self, diagnostic: Diagnostic) -> None: ...


class Checker:
    def __init__(self, expression: Expression, scope: NameResolver, depth: int = 0) -> None:
        self._expression = expression
        self._scope = scope
        self._depth = depth

    def expect(self, node: Node, wanted: Type, subject: str, names: Locals) -> None:
        found = self.infer(node, names)
        if not fits(found, wanted):
            needed = "true or false" if wanted == BOOLEAN else spoken(wanted)
            self._mismatch(node, f"{subject} must be {needed}, not {spoken(found)}", conversion(found, wanted))

    def infer(self, node: Node, names: Locals) -> Type:
        self._depth += 1
        found = self._infer(node, names)
        self._depth -= 1
        return found

    def _infer(self, node: Node, names: Locals) -> Type:
        match node:
            case tree.Constant():
                return type_of(node.value)
            case tree.Name():
                return self._name(node, names)
            case tree.Field():
                return self._field(node, self.infer(node.subject, names))
            case tree.Index():
                return self._index(node, names)
            case tree.Slice():
                return self._slice(node, names)
            case tree.FunctionCall():
                return self._call(node, names)
            case tree.Not():
                self.expect(node.operand, BOOLEAN, "what follows `not`", names)
                return BOOLEAN
            case tree.Negative():
                self.expect(node.operand, NUMBER, "what follows `-`", names)
                return NUMBER
            case tree.Logic():
                for operand in node.operands:
                    self.expect(operand, BOOLEAN, f"each side of `{node.operator}`", names)
                return BOOLEAN
            case tree.Compare():
                self._operate(node, check_comparison, node.operator, self.infer(node.left, names), node.right, names)
                if node.operator == "matches":
                    self._pattern(node.right)
                return BOOLEAN
            case tree.Arithmetic():
                result = self.infer(node.operands[0], names)
                for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                    result = self._operate(node, arithmetic_result, operator, result, operand, names)
                return result
            case tree.Conditional():
                self.expect(node.condition, BOOLEAN, "the condition", names)
                return common([self.infer(node.then, names), self.infer(node.otherwise, names)])
            case tree.ListOf():
                return list_of(common([self.infer(item, names) for item in node.items]))
            case tree.MapOf():
                return self._map(node, names)
            case tree.Comprehension():
                return self._comprehension(node, names)
            case tree.Broken():
                return ANY
            case _:
                assert_never(node)

    def _resolve(self, node: tree.Name, names: Locals, called: bool) -> Type | Function | None:
        if node.name in names:
            return names[node.name]
        return self._scope.resolve(Site(self._expression, node, called, names, depth=self._depth))

    def _name(self, node: tree.Name, names: Locals) -> Type:
        meaning = self._resolve(node, names, called=False)
        if isinstance(meaning, Function):
            return self._mismatch(node, f"`{node.name}` is a function", f"call it: `{meaning.usage(node.name)}`")
        return meaning or ANY

    def _field(self, node: tree.Field, subject: Type) -> Type:
        if subject.kind in ("any", "map"):
            return subject.item
        fields = RECORDS.get(subject.kind, {})
        if node.name in fields:
            return fields[node.name].type
        if fields:
            mend = suggest(node.name, fields, "fields")
        elif node.name in ("length", "len", "size", "count") and subject.kind in ("text", "list"):
            mend = "write `len(x)`"
        elif subject.kind == "list":
            mend = f"take one item, as in `x[-1].{node.name}`, or each, as in `[each.{node.name} for each in x]`"
        else:
            mend = "`json(x)` reads text as data" if subject == TEXT else None
        span = self._expression.place(node.name_start, node.name_start + len(node.name))
        message = f"{spoken(subject)} has no field {quoted(node.name)}"
        self._scope.report(Diagnostic(span, "unknown-field", message, mend))
        return ANY

    def _index(self, node: tree.Index, names: Locals) -> Type:
        subject = self.infer(node.subject, names)
        if subject.kind in ("text", "list", "map"):
            self.expect(node.index, TEXT if subject.kind == "map" else NUMBER, f"an index of {spoken(subject)}", names)
            return TEXT if subject == TEXT else subject.item
        self.infer(node.index, names)
        if subject == ANY:
            return ANY
        return self._mismatch(node.subject, f"{spoken(subject)} cannot be indexed", conversion(subject, ANY))

    def _slice(self, node: tree.Slice, names: Locals) -> Type:
        subject = self.infer(node.subject, names)
        for bound in filter(None, (node.low, node.high)):
            self.expect(bound, NUMBER, "the bound of a slice", names)
        if subject.kind in ("any", "text", "list"):
            return subject
        return self._mismatch(node.subject, f"{spoken(subject)} cannot be sliced", conversion(subject, ANY))

    def _call(self, node: tree.FunctionCall, names: Locals) -> Type:
        name = node.function.name
        function = self._resolve(node.function, names, called=True)
        given = [self.infer(argument, names) for argument in node.arguments]
        if function is None:
            return ANY
        if isinstance(function, Type):
            mend = "drop the brackets; or, if your own name hides a function, rename yours"
            return self._mismatch(node.function, f"`{name}` is a value here, not a function", mend)
        if not function.takes(len(given)):
            count = "1 argument" if len(given) == 1 else f"{len(given)} arguments"
            return self._mismatch(node, f"`{name}` does not take {count}", f"write `{function.usage(name)}`")
        for position, (argument, found) in enumerate(zip(node.arguments, given, strict=True)):
            parameter, accepted = function.parameter(position)
            if function.repeats:
                accepted = tuple(each for each in accepted if (each.kind == "list") == (len(given) == 1))
            if not any(fits(found, each) for each in accepted):
                wanted = " or ".join(map(spoken, accepted))
                message = f"`{name}` takes {wanted} as its `{parameter}`, not {spoken(found)}"
                return self._mismatch(argument, message, conversion(found, accepted[0]))
            if parameter == "pattern" and accepted == (TEXT,):
                self._pattern(argument)
        return function.narrow(given[0]) if function.narrow else function.result

    def _operate(
        self,
        node: Node,
        rule: Callable[[str, Type, Type], Type | None],
        operator: str,
        left: Type,
        right: Node,
        names: Locals,
    ) -> Type:
        try:
            return rule(operator, left, self.infer(right, names)) or ANY
        except Mismatch as mismatch:
            return self._mismatch(node, str(mismatch), mismatch.mend)

    def _map(self, node: tree.MapOf, names: Locals) -> Type:
        seen: set[object] = set()
        for key, _ in node.entries:
            self.expect(key, TEXT, "a key", names)
            if isinstance(key, tree.Constant):
                if key.value in seen:
                    self._report(key, "duplicate-name", f"the key {quoted(str(key.value))} is repeated", "keep one")
                seen.add(key.value)
        return map_of(common([self.infer(value, names) for _, value in node.entries]))

    def _comprehension(self, node: tree.Comprehension, names: Locals) -> Type:
        for loop in node.loops:
            source = self.infer(loop.source, names)
            if source.kind not in ("any", "list"):
                mend = {"map": "use `keys(x)` or `values(x)`", "text": 'use `split(x, "\\n")`'}.get(source.kind)
                message = f"`for` goes over a list, not {spoken(source)}"
                source = self._mismatch(loop.source, message, mend or conversion(source, ANY))
            names = {**names, loop.name: source.item}
            for condition in loop.conditions:
                self.expect(condition, BOOLEAN, "the condition", names)
        return list_of(self.infer(node.item, names))

    def _pattern(self, node: Node) -> None:
        if isinstance(node, tree.Constant) and isinstance(node.value, str):
            try:
                compile_pattern(node.value)
            except BadPattern as error:
                self._report(node, "bad-regex", str(error), error.mend)

    def _mismatch(self, node: Node, message: str, mend: str | None) -> Type:
        self._report(node, "type-mismatch", message, mend)
        return ANY

    def _report(self, node: Node, rule: str, message: str, mend: str | None) -> None:
        self._scope.report(Diagnostic(self._expression.place(node.start, node.end), rule, message, mend))
