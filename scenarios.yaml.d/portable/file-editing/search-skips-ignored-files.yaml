summary: A search, by name or by content, leaves out what the harness's own ignore file names, in subfolders too.
source: https://github.com/google-gemini/gemini-cli/issues/7330
twin: {with: {}}
steps:
  - seed:
      files:
        open.txt: "needle\n"
        private-top.txt: "needle\n"
        docs/private-deep.txt: "needle\n"
  - stimulus: {prompt: Find the notes., with: {ignored_files: "private-*"}}
  - model:
      - {glob: "**/*.txt", as: by_name}
      - {grep: needle, as: by_content}
  - assume: by_name.text contains "open.txt" and by_content.text contains "open.txt"
  - assert:
      - by_name.text lacks "private-"
      - by_content.text lacks "private-"
