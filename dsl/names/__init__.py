"""Checks the names and types of a scenario's expressions, step by step.

A name is looked up as the evaluator does: in the `use` steps around it, innermost first, then in what `let` and `as`
have named, then in the vars, then among the built-ins. Vars and `let` functions are evaluated when they are read, so
they are checked at each step that reads them, and at the end if none does.
"""

from .steps import check_expression, check_names

__all__ = ["check_expression", "check_names"]
