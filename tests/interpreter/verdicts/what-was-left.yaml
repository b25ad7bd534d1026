# The checks of a `score` step see what the run left, with and without an `sh`.
id: scoring-sees-every-folder-and-kind-of-file
steps:
  - seed:
      files: {~/kept: a, ~/edited: a, up: {link: ..}, secret: {text: a, mode: "000"}}
      run: mkdir locked; touch locked/x; chmod 0 locked
  - stimulus: |
      import socket
      socket.socket(socket.AF_UNIX).bind("socket")
      os.system("""echo b > ~/edited; touch ../outside/x ../bin/x ../out/x ../stray; mkfifo pipe; mkdir empty
      ln -s ../outside way-out; echo a > open; chmod 4777 open; ln open twin; touch -d @1000000 old
      setsid sleep 500 >/dev/null 2>&1 &""")
  - score:
      hidden: {note: a}
      let:
        sees(): >-
          file("~/edited").changed and not file("~/kept").changed and not file("up").changed
          and file("../outside/x").exists and file("../bin/x").exists and file("../out/x").exists
          and file("../stray").exists and file("way-out").target == "../outside" and file("open").mode == "4777"
          and [f.path for f in files("../*/x") + files("../hidden/*") + files("../str*")]
          == ["../bin/x", "../out/x", "../outside/x", "../hidden/note", "../stray"]
          and changes.created == ["empty", "old", "open", "pipe", "socket", "twin", "way-out"]
          and changes.modified + changes.deleted == [] and len(processes) == 1
      modules:
        directly: {weight: 0.3, assert: sees()}
        after-an-sh: {weight: 0.3, assert: [sh("true").exit == 0, sees()]}
        in-an-sh:
          weight: 0.4
          assert: >-
            sh("set -e; test -p pipe; test -S socket; test -e way-out/x; test -u open; test open -ef twin;"
            + " test -d empty; grep b ../home/edited; test $(stat -c %Y old) = 1000000").exit == 0
---
id: scoring-sees-what-an-sh-built
steps:
  - stimulus: open("a", "w")
  - score:
      modules:
        built:
          weight: 0.5
          assert:
            - sh("rm a; echo 1 > b; echo 2 > ../c").exit == 0
            - changes.created == ["b"] and len(files("*")) == 1 and file("../c").text == "2\n"
        next: {weight: 0.5, assert: 'changes.created == ["a"] and not file("../c").exists'}
---
id: an-sh-does-not-vouch-for-stopped-processes
x-expect: "fail: check `processes` instead"
steps:
  - stimulus: os.system("setsid sleep 500 >/dev/null 2>&1 &")
  - score:
      modules:
        none-left: {weight: 1, assert: sh("pgrep sleep").exit != 0}
---
id: an-sh-does-not-vouch-for-part-of-a-tree
x-expect: "fail: over 200 folders deep"
steps:
  - stimulus: os.makedirs("d/" * 210 + "junk")
  - score:
      modules:
        tidy: {weight: 1, assert: 'sh("find . -name junk").stdout == ""'}
---
id: a-slow-grader-is-an-error
x-expect: "error: did not end within 0.2 s; raise `score.timeout`"
steps:
  - stimulus: pass
  - score:
      timeout: 200ms
      modules:
        slow: {weight: 1, assert: sh("sleep 500").exit == 0}
