"""Prepares and grades an imported task, inside a sandbox. It needs only Python 3.10's standard library.

`bench import` copies this folder into the pack. A scenario puts it beside the task's archive, and runs one of its
modules with the workspace's path as the first argument.
"""
