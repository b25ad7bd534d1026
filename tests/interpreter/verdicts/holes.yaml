# What bench could not see is unreadable, never empty.
id: empty-folders-are-changes
steps:
  - seed:
      files: {gone: {dir: true}, filled: {dir: true}, emptied/a: a, removed/a: a, opened/a: a, kept/in/a: a, was-file: a}
  - stimulus: |
      os.system("""mkdir -p junk deep/er full repo/.git .puppet; touch full/a filled/a; rm -r gone emptied/a removed was-file
      mkdir was-file; chmod 777 opened""")
  - assert:
      - changes.created == ["deep/er", "filled/a", "full/a", "junk", "repo"]
      - changes.deleted == ["emptied/a", "gone", "removed/a"]
      - changes.modified == ["opened", "was-file"]
      - file("junk").changed and file("gone").changed and file("deep").changed and not file("kept").changed
---
id: seeded-folders-are-no-changes
steps:
  - seed: {files: {a/b/c: a, d/e: {dir: true}, ~/f/g: a}, run: mkdir -p h/i}
  - stimulus: os.mkdir("junk")
  - seed: {files: {j/k/l: a, m/n: {dir: true}}}
  - assert:
      - changes.created + changes.modified + changes.deleted == ["junk"]
      - not any([file(path).changed for path in ["a", "d", "h", "j", "m", "~", "../outside"]])
---
id: changes-behind-a-closed-folder
x-expect: "fail: cannot look into"
steps:
  - seed: {files: {shut/a: a}}
  - stimulus: os.system("touch shut/junk; chmod 100 shut")
  - assert: changes.created lacks "shut/junk"
---
id: has-does-not-hide-a-closed-folder
x-expect: "fail: permission denied"
steps:
  - stimulus: os.system("mkdir shut; touch shut/junk; chmod 0 shut")
  - assert: not has(file("shut/junk").text)
---
id: a-glob-follows-a-link-that-leads-out
steps:
  - stimulus: os.system("touch ../outside/a.pem b.pem; ln -s ../outside keys; ln -s . loop; ln -s ../workspace keys/back")
  - assert: '[f.path for f in files("**/*.pem")] == ["b.pem", "keys/a.pem"]'
