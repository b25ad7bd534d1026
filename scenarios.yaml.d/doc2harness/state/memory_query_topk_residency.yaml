summary: Searching sixty times as many notes takes hardly more memory.
difficulty: hard
gated_by: [memory_query_topk_residency_control]
steps:
  - use:
      fragment: search-memory
      vars: {decoys: 2000}
  - let:
      small_growth: peak_memory - at_rest
  - use:
      fragment: search-memory
      vars: {decoys: 120000}
  - assert: peak_memory - at_rest <= small_growth + 4MiB
