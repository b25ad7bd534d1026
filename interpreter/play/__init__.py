"""One play: a scenario's steps in one sandbox, and its verdict."""
