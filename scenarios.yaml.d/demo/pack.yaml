name: demo
summary: Four short scenarios that show the language, and run on any harness.
