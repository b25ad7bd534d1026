"""Work built on runs, one file or folder each."""
