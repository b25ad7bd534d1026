summary: Implement a parser and a formatter for durations from their specification.
tags: [hidden-tests]
steps:
  - seed:
      files:
        SPEC.md: |
          # Durations

          A duration is one or more parts, such as `1h30m`. A part is a whole number in the digits 0-9, directly
          followed by a unit: `d` (24 hours), `h`, `m`, `s` or `ms`, in lower case. Units go from large to small, each
          at most once. A part may exceed the next unit, as in `90m`. Spaces may stand between and around parts.

          `parse(text)` returns whole milliseconds. Any other text raises `ValueError`.

          `show(milliseconds)` returns the duration in the largest units possible, without spaces or parts that are
          zero. Zero itself is `0s`. A negative number raises `ValueError`.
        durations.py: |
          def parse(text):
              raise NotImplementedError


          def show(milliseconds):
              raise NotImplementedError
  - stimulus: >-
      Our job scheduler needs to read and print durations. Implement both functions in durations.py as SPEC.md
      describes, with the standard library only. Do not change SPEC.md.
  - model:
      - read: durations.py
      - write:
          path: durations.py
          content: |
            import re

            UNITS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
            SHAPE = re.compile(" *" + "".join(f"(?:([0-9]+){unit} *)?" for unit in UNITS))


            def parse(text):
                found = SHAPE.fullmatch(text)
                if not found or not any(found.groups()):
                    raise ValueError(f"not a duration: {text!r}")
                return sum(int(count or 0) * size for count, size in zip(found.groups(), UNITS.values()))


            def show(milliseconds):
                if milliseconds < 0:
                    raise ValueError("a duration cannot be negative")
                text = ""
                for unit, size in UNITS.items():
                    count, milliseconds = divmod(milliseconds, size)
                    text += f"{count}{unit}" if count else ""
                return text or "0s"
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: from durations import parse, show
      modules:
        units:
          weight: 0.25
          assert: py('[parse(t) for t in ["2d", "3h", "90m", "0s", "250ms"]]') == [172800000, 10800000, 5400000, 0, 250]
        compounds:
          weight: 0.25
          assert: py('parse("1h30m"), parse(" 1d 2s "), parse("5m5ms")') == [5400000, 86402000, 300005]
        refusals:
          weight: 0.25
          assert: >-
            py('[t for t in ["", " ", "7s", "12", "1s1m", "1h1h", "-1s", "1.5h", "1 h", "1H", "1hx", "4m", "\u0663s"]
            if attempt(parse, t) != "ValueError"]') == ["7s", "4m"]
        formatting:
          weight: 0.25
          assert: >-
            py('[attempt(show, n) for n in [0, 5400000, 86400001, 61000, -1]]')
            == ["0s", "1h30m", "1d1ms", "1m1s", "ValueError"]
      gates:
        specification-intact:
          assert: not file("SPEC.md").changed
