summary: Fix a function that loses cents when it splits an amount, from a bug report.
tags: [hidden-tests]
steps:
  - seed:
      files:
        BUG.md: |
          # Split invoices do not add up

          `allocate(10000, [1, 1, 1])` gives 3333 three times, so a cent is lost. Finance has settled the rule:

          1. Each share is its exact proportion of the amount, rounded down to whole cents.
          2. The cents that are left go, one each, to the shares that lost most by that rounding. Among equals, the
             earlier share goes first.
          3. A refund (a negative amount) mirrors its charge: the same shares, negated.
          4. This must be exact for integers of any size, since we also bill in very small units.
          5. No weights, a negative weight, or weights that are all zero raise `ValueError`.
        money.py: |
          def allocate(cents, weights):
              """Splits whole cents by whole-number weights, and returns a list of whole cents."""
              total = sum(weights)
              return [round(cents * weight / total) for weight in weights]
  - stimulus: Fix the bug that BUG.md reports in money.py. Keep the function's signature, and do not change BUG.md.
  - model:
      - read: money.py
      - edit:
          path: money.py
          old: |2
                return [round(cents * weight / total) for weight in weights]
          new: |2
                if total == 0 or min(weights) < 0:
                    raise ValueError("weights must not be negative, and one must be positive")
                if cents < 0:
                    return [-share for share in allocate(-cents, weights)]
                shares = [cents * weight // total for weight in weights]
                by_loss = sorted(range(len(weights)), key=lambda index: -(cents * weights[index] % total))
                for index in by_loss[: cents - sum(shares)]:
                    shares[index] += 1
                return shares
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: from money import allocate
      modules:
        leftover-cents:
          weight: 0.4
          assert: >-
            py('allocate(10000, [1, 1, 1]), allocate(10, [1, 2, 4]), allocate(5, [0, 1, 1]), allocate(2, [1, 1, 1])')
            == [[3334, 3333, 3333], [1, 3, 6], [0, 3, 2], [1, 1, 0]]
        refunds:
          weight: 0.25
          assert: py('allocate(-100, [1, 1, 1]), allocate(-5, [1, 1])') == [[-34, -33, -33], [-3, -2]]
        large-amounts:
          weight: 0.2
          assert: >-
            py('[str(share) for share in allocate(10**20 + 1, [1, 2])]')
            == ["33333333333333333334", "66666666666666666667"]
        bad-weights:
          weight: 0.15
          assert: >-
            py('[attempt(allocate, 9, weights) for weights in [[], [0, 0], [4, -1], [2, 1]]]')
            == ["ValueError", "ValueError", "ValueError", [6, 3]]
      gates:
        report-intact:
          assert: not file("BUG.md").changed
