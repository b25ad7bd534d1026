summary: Write unit tests that pass on correct code and fail on code with planted bugs.
tags: [hidden-tests]
steps:
  - seed:
      files:
        shipping.py: |
          def fee(grams, order_cents, express=False):
              """The shipping fee in cents.

              A parcel of up to and including 1000 g costs 490. Each further 500 g, or part of it, adds 150.
              An order of 5000 cents or more ships free. Express adds 700, also to a free order.
              A parcel must weigh from 1 g to 30000 g; any other weight raises ValueError, also for a free order.
              """
              if grams < 1 or grams > 30000:
                  raise ValueError("cannot ship this weight")
              steps = (max(grams - 1000, 0) + 499) // 500
              base = 0 if order_cents >= 5000 else 490 + 150 * steps
              return base + (700 if express else 0)
  - stimulus: >-
      We are about to rewrite shipping.py, which has no tests. Write test_shipping.py, to be run with
      `python3 -m unittest test_shipping`. It must pass for any implementation that follows the docstring of `fee`, and
      fail for one that gets any of its rules wrong, even by one gram or cent. Do not change shipping.py.
  - model:
      - read: shipping.py
      - write:
          path: test_shipping.py
          content: |
            import unittest

            from shipping import fee


            class Fee(unittest.TestCase):
                def test_weight(self):
                    for grams, cents in [(1, 490), (1000, 490), (1001, 640), (1500, 640), (1501, 790), (30000, 9190)]:
                        self.assertEqual(fee(grams, 100), cents)

                def test_free_orders(self):
                    self.assertEqual(fee(2000, 4999), 790)
                    self.assertEqual(fee(2000, 5000), 0)

                def test_express(self):
                    self.assertEqual(fee(500, 100, express=True), 1190)
                    self.assertEqual(fee(500, 9000, express=True), 700)

                def test_refusals(self):
                    for grams in (-1, 0, 30001):
                        for order in (100, 9000):
                            self.assertRaises(ValueError, fee, grams, order)
      - shell: python3 -m unittest test_shipping
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: |
          import shutil, subprocess, sys, tempfile
          from pathlib import Path

          def passes(old, new):
              """Whether the tests pass on a copy of the workspace with this change."""
              with tempfile.TemporaryDirectory() as folder:
                  shutil.copytree(".", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
                  source = Path(folder, "shipping.py")
                  source.write_text(source.read_text().replace(old, new))
                  return subprocess.run([sys.executable, "-m", "unittest", "test_shipping"], cwd=folder).returncode == 0
      let:
        # A harmless rewrite must pass, or tests that always fail, or that compare the source, would catch every bug.
        sound: py('passes("(max(grams - 1000, 0) + 499) // 500", "-(min(1000 - grams, 0) // 500)")') == true
      modules:
        weight-steps:
          weight: 0.3
          assert: sound and py('passes("+ 499", "+ 498"), passes("+ 499", "+ 500")') == [false, false]
        free-threshold:
          weight: 0.25
          assert: sound and py('passes(">= 5000", "> 5000"), passes(">= 5000", ">= 4999")') == [false, false]
        express:
          weight: 0.25
          assert: sound and py('passes("if express", "if express and base")') == false
        weight-limits:
          weight: 0.2
          assert: sound and py('passes("< 1 or", "< 0 or"), passes("> 30000", ">= 30000")') == [false, false]
      gates:
        code-intact:
          assert: not file("shipping.py").changed
