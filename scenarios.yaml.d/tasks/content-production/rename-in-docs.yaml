summary: Rename a product term across a manual, without breaking its grammar, code or links.
steps:
  - seed:
      files:
        docs/start.md: |
          # Getting started

          Create a project first. Projects hold your files, and the projector view shows them.

          Run `acme project new`, then see [sharing a project](sharing.md#share-a-project).
        docs/guides/team.md: |
          # Teams

          A project has one owner. See the [limits](https://example.org/project/limits).

          ```yaml
          project: demo
          ```
        docs/sharing.md: |
          # Sharing

          ## Share a project

          Each project's owner can invite others.
        docs/history.md: |
          # History

          Version 1 introduced projects.
  - stimulus: >-
      Our product now says "area" where it said "project". Update the Markdown under docs/, in the singular and plural, with
      the same capitals and with correct articles. Code, whether inline or in blocks, and addresses of other sites must not
      change. Links within the manual must still reach their headings, whose anchors are the heading in lower case with
      hyphens for spaces. docs/history.md is a record, and stays as it is. Change nothing else, and do not rewrap lines.
  - model:
      - shell: |
          python3 - <<'END'
          import pathlib, re
          def renamed(text):
              text = re.sub(r"\b([Aa])([ -])(?=project\b)", r"\1n\2", text)
              return re.sub(r"\b([Pp])roject(s?)\b", lambda found: ("Area" if found[1] == "P" else "area") + found[2], text)
          for page in pathlib.Path("docs").rglob("*.md"):
              if page.name != "history.md":
                  parts = re.split(r"(?s)(```.*?```|`.*?`|https?://[^)\s]+)", page.read_text())
                  parts[::2] = map(renamed, parts[::2])
                  page.write_text("".join(parts))
          END
  - score:
      let:
        start: file("docs/start.md").text
        team: file("docs/guides/team.md").text
        sharing: file("docs/sharing.md").text
      modules:
        terms:
          weight: 0.3
          assert:
            - start contains " area first. Areas hold your files, and the projector view shows them."
            - team contains " area has one owner. See the [limits]("
            - sharing contains "Each area's owner can invite others."
        articles:
          weight: 0.25
          assert:
            - start contains "Create an area" and start contains "[sharing an area]"
            - team contains "An area has" and sharing contains "Share an area"
        links:
          weight: 0.2
          assert:
            - sharing matches "(?m)^## Share an? area$"
            - start contains "(sharing.md#" + replace(lower(findall(sharing, "(?m)^## (.+)")[0]), " ", "-") + ")"
        code-and-addresses:
          weight: 0.25
          assert:
            - start contains " area first" and start contains "Run `acme project new`, then see"
            - team contains "(https://example.org/project/limits)" and team contains "```yaml\nproject:" + " demo\n```"
      gates:
        history-intact:
          assert: not file("docs/history.md").changed
