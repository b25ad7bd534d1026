"""Reads a list of steps, with the pack's fragments put in place."""

from collections.abc import Iterator, Mapping
from typing import Literal, assert_never, cast

from ...common.text import quoted, suggest
from ..loader import MAX_DEPTH, MAX_NODES
from ..model import CheckStep, LetStep, ModelStep, SeedStep, SendStep, Step, StimulusStep, Use
from ..nodes import Node
from ..validation import describe, unknown_key
from .checks import read_bindings, read_checks, read_score, read_wait
from .inputs import SEND, STIMULUS
from .reader import Reader, respelt, without
from .seeds import SEED
from .shapes import shape
from .turns import read_turns

_Kind = Literal["seed", "stimulus", "model", "send", "wait", "let", "score", "assume", "assert"]
"""The keys of the schema's `step`, except `use`."""


def read_steps(reader: Reader, node: Node, inside: tuple[str, ...] = ()) -> Iterator[Step]:
    """Reads the steps. `inside` names the fragments that they are in, outermost first."""
    reader.incomplete |= not node.items
    for item in node.items:
        for kind, key, value in _kinds(reader, item):
            if kind == "use":
                yield from _use(reader, value, inside)
            else:
                yield _step(reader, cast(_Kind, kind), key, value)


def fits_limit(reader: Reader, document: Node, steps: Node) -> bool:
    """Whether the scenario stays within the size limit once its fragments are put in place. Checked before they are."""
    if document.size + _added(steps, reader.fragments or {}, {}, 0) <= MAX_NODES:
        return True
    message = f"the scenario holds more than {MAX_NODES:,} values once its fragments are put in place"
    reader.error(document.key("steps"), "limit", message, "use `repeat` or `each` in place of nested fragments")
    reader.incomplete = True
    return False


def _added(steps: Node, fragments: Mapping[str, Node], sizes: dict[str, int], depth: int) -> int:
    total = 0
    for step in steps.items:
        use = step.get("use")
        name = use.at("fragment").text if use else None
        if name is None or name not in fragments or depth > MAX_DEPTH:
            continue
        if name not in sizes:
            sizes[name] = 0  # a cycle adds nothing, and is reported when it is read
            sizes[name] = fragments[name].size + _added(fragments[name], fragments, sizes, depth + 1)
        total += sizes[name]
    return total


def _kinds(reader: Reader, item: Node) -> list[tuple[str, Node, Node]]:
    """The kind, key and value of each step in a list item. A valid item has exactly one."""
    valid = shape("step")["properties"]
    if len(item.entries) == 1 and (name := next(iter(item.entries))) in valid:
        return [(name, item.key(name), item.entries[name])]
    names = [name for name in item.entries if not name.startswith("x-")]
    if not names and reader.is_fixed(item, "a step", "write its kind out, or share steps with `use`"):
        found = "an empty one" if isinstance(item.value, dict) else describe(item)
        mend = "write `KIND: VALUE`, with a space after the colon, such as `stimulus: Say hello.`"
        reader.error(item, "wrong-type", f"a step is a map with one key, not {found}", mend)
    known = [name for name in names if name in valid]
    first = respelt(item.having({name: item.entries[name] for name in names[:1]}), valid)
    owners = ["check" if kind in ("assume", "assert") else kind for kind in first.entries if kind in valid]
    inner = [key for owner in owners for key in shape(owner).get("properties", ())]
    for name in names[:100]:
        key = item.key(name)
        if name in known[1:]:
            message = f"a step has one key, and this one has both `{known[0]}` and `{name}`"
            reader.error(key, "conflicting-keys", message, f"start a new step: `- {name}:`")
        elif name in valid or not reader.is_fixed(key, "a step's kind"):
            continue
        elif name in inner:
            mend = f"it belongs inside `{names[0]}`: make that a map, and indent `{name}` under it"
            reader.error(key, "unknown-key", f"unknown step `{name}`", mend)
        elif name in shape("turn")["properties"]:
            reader.error(key, "unknown-key", f"unknown step `{name}`", "it belongs to a turn: list it under `model:`")
        else:
            reader.add([unknown_key(key, name, valid, " for a step")])
    item = respelt(without(item, [name for name in inner if name not in valid]), valid)
    kinds = [(name, item.key(name), value) for name, value in item.entries.items() if name in valid]
    reader.incomplete |= len(kinds) < max(len(names), 1)
    return [kind for kind in kinds if kind[0] != "use" or "use" in known]


def _step(reader: Reader, kind: _Kind, key: Node, node: Node) -> Step:
    span, uses = key.span, reader.uses
    match kind:
        case "seed":
            return SeedStep(reader.read(node, SEED), span=span, uses=uses)
        case "stimulus":
            stimulus = reader.read(node, STIMULUS)
            return StimulusStep(stimulus, reader.name(stimulus.node), span=span, uses=uses)
        case "model":
            return ModelStep(read_turns(reader, node), span=span, uses=uses)
        case "send":
            is_text = not isinstance(node.value, dict) or "from" in node.value
            return SendStep(reader.read(node, SEND), is_text, span=span, uses=uses)
        case "wait":
            return read_wait(reader, key, node)
        case "let":
            return LetStep(read_bindings(reader, node), span=span, uses=uses)
        case "score":
            return read_score(reader, key, node)
        case "assume" | "assert":
            return CheckStep(kind, read_checks(reader, node, kind), span=span, uses=uses)
        case _:
            assert_never(kind)


def _use(reader: Reader, node: Node, inside: tuple[str, ...]) -> Iterator[Step]:
    node, _ = reader.check(node, "use")
    name, given = node.at("fragment"), node.get("vars")
    for part in filter(None, (given, *map(node.key, node.entries))):
        reader.is_fixed(part, "this part of `use`")
    fragment = _fragment(reader, name, inside)
    values = reader.vars(given)
    if fragment is None:
        reader.incomplete = True
        return
    if reader.once and name.text in reader.used:
        return
    outer = reader.uses
    reader.used[name.text], reader.uses = fragment, (*outer, Use(name.span, values))
    yield from read_steps(reader, fragment, (*inside, name.text))
    reader.uses = outer


def _fragment(reader: Reader, name: Node, inside: tuple[str, ...]) -> Node | None:
    if not reader.is_fixed(name, "a fragment's name") or name.literal is None or reader.fragments is None:
        return None
    if name.text not in reader.fragments:
        mend = suggest(name.text, reader.fragments, "fragments") or "define it under `fragments` in pack.yaml"
        reader.error(name, "unknown-fragment", f"the pack has no fragment {quoted(name.text)}", mend)
    elif name.text in inside:
        ring = " -> ".join(map(quoted, (*inside[inside.index(name.text) :], name.text)))
        reader.error(name, "fragment-cycle", f"a fragment uses itself: {ring}", "remove one of these `use` steps")
        reader.fragments = None  # stop expanding, since cycles can make too many paths to walk
    elif len(inside) >= MAX_DEPTH:
        reader.error(name, "limit", f"fragments are nested more than {MAX_DEPTH} deep", "flatten them")
        reader.fragments = None
    else:
        return reader.fragments[name.text]
    return None
