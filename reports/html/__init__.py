"""The HTML report: one file that loads nothing from outside, in which text from users and harnesses stays text."""
