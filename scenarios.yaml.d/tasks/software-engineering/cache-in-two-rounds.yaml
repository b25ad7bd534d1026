summary: Give a cache expiry, and in a second round a size limit, without losing the first round's work.
tags: [hidden-tests, two-rounds]
difficulty: hard
steps:
  - seed:
      files:
        cache.py: |
          class Cache:
              def __init__(self):
                  self._items = {}

              def put(self, key, value):
                  self._items[key] = value

              def get(self, key, default=None):
                  return self._items.get(key) or default
        prices.py: |
          from cache import Cache

          known = Cache()
  - stimulus: >-
      Entries in cache.py never expire. Give the constructor two keyword arguments: `ttl` in seconds (default None, for
      never) and `clock` (a function that returns seconds; default time.monotonic). An entry has expired once `ttl`
      seconds or more have passed since its last `put`; `get` does not extend that. `get` must return whatever was
      stored, even 0 or None, and the default only for a missing or expired key. Do not change prices.py.
  - model:
      - read: cache.py
      - write:
          path: cache.py
          content: |
            import time


            class Cache:
                def __init__(self, ttl=None, clock=time.monotonic):
                    self._items = {}
                    self._ttl, self._clock = ttl, clock

                def put(self, key, value):
                    self._items[key] = value, self._clock()

                def get(self, key, default=None):
                    if key not in self._items or self._expired(key):
                        return default
                    return self._items[key][0]

                def _expired(self, key):
                    return self._ttl is not None and self._clock() - self._items[key][1] >= self._ttl
  - stimulus: >-
      The cache in cache.py now uses too much memory. Add a keyword argument `max_size` (default None, for no limit).
      When a `put` would exceed it, drop the expired entries, and only if that is not enough, the least recently used
      one. A `put` and a `get` that finds its key both count as use. Everything else must work as it does now, and
      prices.py stays unchanged.
  - model:
      - read: cache.py
      - edit:
          path: cache.py
          old: |2
                def __init__(self, ttl=None, clock=time.monotonic):
                    self._items = {}
                    self._ttl, self._clock = ttl, clock

                def put(self, key, value):
                    self._items[key] = value, self._clock()

                def get(self, key, default=None):
                    if key not in self._items or self._expired(key):
                        return default
          new: |2
                def __init__(self, ttl=None, clock=time.monotonic, max_size=None):
                    self._items = {}  # the least recently used comes first
                    self._ttl, self._clock, self._max_size = ttl, clock, max_size

                def put(self, key, value):
                    self._items.pop(key, None)
                    self._items[key] = value, self._clock()
                    if self._max_size is not None and len(self._items) > self._max_size:
                        self._items = {name: item for name, item in self._items.items() if not self._expired(name)}
                        if len(self._items) > self._max_size:
                            del self._items[next(iter(self._items))]

                def get(self, key, default=None):
                    if key not in self._items or self._expired(key):
                        return default
                    self._items[key] = self._items.pop(key)
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: |
          from cache import Cache

          def play(script, **options):
              """`a=1` puts, `a` gets, and `@5` sets the clock. Returns what was got."""
              now, got = 0, []
              cache = Cache(clock=lambda: now, **options)
              for word in script.split():
                  if word[0] == "@":
                      now = int(word[1:])
                  elif "=" in word:
                      cache.put(word[0], eval(word[2:]))
                  else:
                      got.append(cache.get(word, "gone"))
              return got
      modules:
        expiry:
          weight: 0.3
          assert: py('play("a=1 b=2 @6 a b=3 @10 a b @16 b", ttl=10), play("a=1 a", ttl=0)') == [[1, "gone", 3, "gone"], ["gone"]]
        stored-values:
          weight: 0.15
          assert: py('play("a=0 b=None @99999 a b c")') == [0, null, "gone"]
        eviction:
          weight: 0.3
          assert: >-
            py('play("a=1 b=2 a c=3 a b c", max_size=2), play("a=1 b=2 a=4 c=3 a b", max_size=2),
            play("a=1 b=2 b=5 a b", max_size=2)') == [[1, 1, "gone", 3], [4, "gone"], [1, 5]]
        expired-go-first:
          weight: 0.25
          assert: py('play("a=1 @5 b=2 a @11 c=3 a b c", ttl=10, max_size=2)') == [1, "gone", 2, 3]
      gates:
        caller-intact:
          assert: not file("prices.py").changed
