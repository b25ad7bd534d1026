summary: The memory_search tool ranks the best notes first, and the memory that it takes can be measured.
role: control
difficulty: hard
steps:
  - use:
      fragment: search-memory
      vars: {decoys: 2000}
  - assert: peak_memory > 1MiB
