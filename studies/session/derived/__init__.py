"""Work logs derived from a record of what happened: a transcript or a bench run. These rules are bench's own."""
