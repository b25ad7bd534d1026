summary: A short piece of work, with a failed command, a mend and a file that is thrown away.
timeout: 120s
steps:
  - seed:
      files:
        greet.py: |
          def greet(name):
              return "Hello " + name
        test_greet.py: |
          from greet import greet
          assert greet("Ada") == "Hello, Ada"
          print("6 passed, 0 failed")
  - stimulus: Make the test pass.
  - model:
      - say: First the code.
        read: greet.py
      - shell: python3 -B test_greet.py
      - say: A comma is missing.
        calls:
          - edit: {path: greet.py, old: "    return \"Hello \" + name\n", new: "    return \"Hello, \" + name\n"}
          - read: missing.txt
      - write: {path: scratch.py, content: "import greet\nprint(greet.greet('Bo'))\nprint('done')\n"}
      - shell: rm scratch.py
      - shell: python3 -B test_greet.py
      - write: {path: README.md, content: "# Greet\nSays hello.\n"}
      - say: The test passes.
  - assert:
      - exit == 0
      - changes.modified == ["greet.py"] and changes.created == ["README.md"]
