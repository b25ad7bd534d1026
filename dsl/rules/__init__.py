"""Every lint rule. An id is kept for ever, since comments and CI settings name it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class LintRule:
    id: str
    severity: Literal["error", "warning"]
    summary: str
    mend: str
    """General advice. A diagnostic usually has more exact advice of its own."""


def _error(name: str, summary: str, mend: str) -> LintRule:
    return LintRule(name, "error", summary, mend)


def _warning(name: str, summary: str, mend: str) -> LintRule:
    return LintRule(name, "warning", summary, mend)


GROUPS: dict[str, tuple[LintRule, ...]] = {
    "Files and YAML": (
        _error("missing-file", "A path, or a `from`, leads to no file or folder.", "check the path"),
        _error("unreadable-file", "A file or folder cannot be read.", "check that it exists, and its permissions"),
        _error("no-scenarios", "A file or folder holds no scenario.", "write a scenario in it, or leave it out"),
        _error("bad-encoding", "A file is not UTF-8, UTF-16 or UTF-32.", "save it as UTF-8"),
        _error("limit", "A file or an expression is too large or too deep.", "split it, or move data to a file"),
        _error("yaml-syntax", "A file is not valid YAML.", "check the indentation, quotes and brackets"),
        _error("tab-indent", "A line is indented with a tab.", "indent with spaces"),
        _error("curly-quotes", "Curly quotes stand where straight ones are needed.", "type straight quotes"),
        _error("needs-quotes", "YAML reads part of a value as its own syntax.", "put the value in single quotes"),
        _error("yaml-tag", "A value starts with `!`, which YAML reads as a tag.", "put the value in single quotes"),
        _error("duplicate-key", "A map has the same key twice.", "keep one of them"),
        _warning(
            "cut-by-comment", "YAML takes ` #` in a text for a comment, and drops the rest.", "put the text in quotes"
        ),
        _warning("curly-quoted-text", "Curly quotes around text become part of it.", "type straight quotes"),
        _warning("literal-escape", "A file's text ends in a backslash and `n`, not a line end.", "use double quotes"),
        _warning("missing-dollar", "`{{ name }}` has no `$`, so the var is not filled in.", "write `${{ }}`"),
        _warning("unquoted-number", "A number such as `0042` changes when it is filled into text.", "put it in quotes"),
        _warning("comma-list", "`a, b` is one text, where a list was probably meant.", "put them in `[ ]`"),
        _warning("missing-value", "A file or a variable has no value, which removes it.", 'write `""` or `null`'),
    ),
    "Keys and values": (
        _error("unknown-key", "A map has a key that it does not take.", "correct it, or start it with `x-`"),
        _error("missing-key", "A map lacks a key that it needs.", "add the key"),
        _error("conflicting-keys", "Two keys rule each other out.", "keep one, or make two steps or turns"),
        _error("wrong-type", "A value is of the wrong type.", "write the type that the key takes"),
        _error("bad-value", "A value is not one that its key takes.", "write one that the key takes"),
        _error(
            "misplaced-template",
            "`${{ }}` stands for a part that lint must see, such as a step.",
            "write that part out",
        ),
        _error("outside-sandbox", "A seeded path leaves the sandbox's folders.", "write a relative path"),
        _error("outside-pack", "A `from` leads out of the pack, to an untracked file.", "move the file into the pack"),
    ),
    "Expressions": (
        _error("expression-syntax", "An expression does not parse.", "check its operators, quotes and brackets"),
        _error("unknown-name", "A name is neither built in nor defined.", "correct it, or give it in `vars` or `let`"),
        _error("unknown-field", "A value has no such field.", "correct the field's name"),
        _error("unknown-function", "There is no such function.", "correct the function's name"),
        _error("name-before-step", "A name is read before the step that defines it.", "move the step up"),
        _error("type-mismatch", "An operator or function is given the wrong type.", "convert the value"),
        _error("bad-regex", "A regular expression is not valid RE2.", "escape characters that stand for themselves"),
        _error("duplicate-name", "Two sessions, calls or parameters have the same name.", "rename one"),
        _error(
            "unread-var", "A variant, twin or `use` sets a var that nothing reads.", "correct its name, or remove it"
        ),
        _warning("hidden-builtin", "A name hides a built-in one.", "choose another name"),
    ),
    "Scenarios and packs": (
        _error("no-checks", "A scenario, or a list of checks, has no check.", "add an `assert`"),
        _error("score-not-last", "A step follows `score`.", "move `score` to the end"),
        _error("bad-weights", "The weights of a `score` do not total 1.", "make them total 1"),
        _error(
            "task-reads-script",
            "A task reads a scripted call, which a live model never makes.",
            "check what the harness left",
        ),
        _error("bad-twin", "A twin changes nothing, or has no `assert` to judge it.", "make the twin differ"),
        _error("duplicate-id", "Two scenarios of a pack have the same id.", "give each its own `id`"),
        _error("unknown-gate", "`gated_by` or `requires` names no scenario of the pack.", "correct the id"),
        _error("gate-not-control", "`gated_by` names a case, not a control.", "make it a control, or use `requires`"),
        _error("gate-cycle", "Scenarios are gates of each other, in a circle.", "remove one link"),
        _error("unknown-fragment", "`use` names no fragment of the pack.", "correct it, or define it in pack.yaml"),
        _error("fragment-cycle", "A fragment uses itself.", "remove one of the `use` steps"),
        _error("newer-format", "A pack is written for a later version of bench.", "upgrade bench"),
    ),
    "The order of steps": (
        _warning("no-run", "A `model` or `send` comes when no harness is running.", "put a `stimulus` above it"),
        _warning("no-prompt", "A headless session has no `prompt`, `stdin` or `args`.", "add a `prompt`"),
        _warning("never-asks", "A question is answered or looked for in the default mode.", "add `mode: ask`"),
        _warning("unplayable-turn", "No request can reach a turn.", "reorder the turns, or join them"),
        _error("unplayable-optional", "No request can reach an `optional` turn.", "reorder the turns, or join them"),
        _warning("endless-wait", "A step would wait until the timeout.", "use `wait`, or stop the harness first"),
    ),
    "Checks that prove nothing": (
        _error("always-readable", "`has` is given something that is always there.", "test the value itself"),
        _error("unseeded-server", "A check reads `http`, `network`, `mcp` or `hooks` unseeded.", "seed the server"),
        _error(
            "unexpanded-path", "A path holds `$HOME`, braces or the like, which are not expanded.", "write the path out"
        ),
        _error("text-order", "Numbers are compared as text, which gives them another order.", "use numbers"),
        _error(
            "impossible-text",
            "Hex, a digest or a mode is written in a form that can never match.",
            "write bench's form",
        ),
        _error("matches-anything", "A pattern matches any text.", "make the pattern need some text"),
        _warning("constant-check", "A check holds whatever happens.", "check something that the harness did"),
        _warning(
            "echoed-text", "A check looks for text that is already in the prompt or the call.", "look for other text"
        ),
        _warning("unproven-absence", "A case checks only that nothing happened or changed.", "add a twin or a gate"),
        _warning("early-check", "A file is checked only above the turn that changes it.", "move the check down"),
        _warning("unjudged-turn", "A turn comes after the last check.", "put a check below it"),
        _warning("swallowed-check", "A check is indented into the `message` above it.", "indent it less"),
        _warning("stray-line-break", "A var ends in a line break, so a search for it can miss.", "write `|-` for `|`"),
        _warning("part-of-item", "`lacks` on a list misses text inside an item.", "search each item, or the text"),
        _warning("unseeded-secret", "A leak test looks for text that is nowhere in the scenario.", "seed the text"),
        _warning(
            "unmatchable-text",
            "A check looks for text that cannot occur, such as a regex given to `lacks`.",
            "correct the text or the operator",
        ),
    ),
    "Portability and profiles": (
        _warning("edit-without-read", "The model edits a file that it has not read.", "add a `read` turn"),
        _warning("partial-line-edit", "An `edit` replaces part of a line.", "replace whole lines"),
        _warning("would-skip", "With `-H`: the harness would skip the scenario.", "use what its profile offers"),
        _warning("unknown-mode", "A mode, entry, setting, need or harness looks misspelt.", "correct it"),
        _warning("unknown-tool", "A `tool` name looks like a slip for a known one.", "correct the name"),
        _warning("unknown-agent", "An `agent` looks like a slip for a seeded one.", "correct the name"),
        _error("bad-profile", "A profile's parts do not fit together.", "correct the profile"),
        _error("bad-template", "A Jinja2 template in a profile is wrong.", "correct the template"),
    ),
}
RULES: dict[str, LintRule] = {rule.id: rule for group in GROUPS.values() for rule in group}
