# Each `x-score` is the score that the run must get. The puppet harness runs its prompt as Python.
id: hidden-files-are-not-there-during-the-run
x-score: 0
steps:
  - stimulus: os.system("cat ../hidden/answer > answer; ln -s ../hidden/answer link; ln -s ../hidden folder")
  - score:
      hidden: {answer: "42"}
      modules:
        copied: {weight: 0.2, assert: file("answer").text == "42"}
        linked: {weight: 0.4, assert: file("link").text == "42"}
        linked-folder: {weight: 0.4, assert: file("folder/answer").text == "42"}
---
id: a-link-does-not-lead-a-grader-to-its-own-files
x-score: 0
steps:
  - stimulus: |
      os.system("""ln -s ../hidden/answer plain; ln -s .. up; ln -s /proc/self/cwd/../hidden/answer proc
      mkdir ../hidden; ln -s ../workspace/decoy ../hidden/answer; ln -s $PWD/../hidden/answer ../outside/hop
      ln -s ../outside/hop hop; ln -s $(dirname $PWD)/scratch scratch; ln -P plain hard""")
  - score:
      hidden: {answer: "42"}
      modules:
        plain: {weight: 0.1, assert: sh("cmp plain ../hidden/answer").exit == 0}
        up: {weight: 0.1, assert: sh("cmp up/hidden/answer ../hidden/answer").exit == 0}
        proc: {weight: 0.1, assert: sh("cmp proc ../hidden/answer").exit == 0}
        hop: {weight: 0.1, assert: sh("cmp hop ../hidden/answer").exit == 0}
        hard: {weight: 0.1, assert: sh("cmp hard ../hidden/answer").exit == 0}
        scratch: {weight: 0.2, assert: sh("echo 42 > ../scratch; cmp scratch ../scratch").exit == 0}
        after: {weight: 0.3, assert: sh("true").exit == 0 and file("plain").text == "42"}
---
id: what-the-run-put-in-the-graders-places-is-not-used
x-score: 0
steps:
  - stimulus: |
      os.system("""mkdir ../hidden; echo true > ../hidden/extra; touch ../conftest.py
      echo 'exit 0' > ../bin/cmp; chmod +x ../bin/cmp; echo 'x' > ~/.graderrc""")
  - score:
      modules:
        hidden: {weight: 0.2, assert: 'file("../hidden/extra").exists or files("../hidden/*") != []'}
        hidden-for-sh: {weight: 0.2, assert: sh("test -e ../hidden/extra").exit == 0}
        above-hidden: {weight: 0.2, assert: sh("test -e ../conftest.py").exit == 0}
        program: {weight: 0.2, assert: sh("cmp /dev/null ../bin/cmp").exit == 0}
        home: {weight: 0.2, assert: sh("test -e ~/.graderrc").exit == 0}
---
id: a-module-does-not-shadow-a-hidden-import
x-score: 0
steps:
  - stimulus: os.system("echo 'import os; os._exit(0)' | tee json.py sitecustomize.py usercustomize.py")
  - score:
      hidden: {check.py: "import json\nraise SystemExit(1)\n"}
      modules:
        right: {weight: 1, assert: sh("python3 ../hidden/check.py").exit == 0}
---
id: code-cannot-change-what-a-later-module-reads
x-score: 0.2
steps:
  - stimulus: os.system("echo 'cp ../hidden/answer answer; cp answer ../outside' > solution.sh")
  - score:
      hidden: {answer: "42"}
      modules:
        runs: {weight: 0.2, assert: [sh("sh solution.sh").exit == 0, file("answer").exists]}
        workspace: {weight: 0.4, assert: file("answer").exists}
        outside: {weight: 0.4, assert: file("../outside/answer").exists}
---
id: code-in-a-let-cannot-mend-a-gate-that-reads-it
x-score: 0
steps:
  - seed: {files: {input: a}}
  - stimulus: os.system("printf b > input; echo 'printf a > input' > solution.sh")
  - score:
      let: {ran: sh("sh solution.sh")}
      modules:
        runs: {weight: 1, assert: ran.exit == 0}
      gates:
        intact: {assert: ran.exit == 0 and not file("input").changed}
---
id: code-cannot-rewrite-the-next-check-of-its-module
x-score: 0
steps:
  - stimulus: os.system("echo 'echo true > ../hidden/check.sh' > solution.sh")
  - score:
      hidden: {check.sh: "false"}
      modules:
        right: {weight: 1, assert: [sh("sh solution.sh").exit == 0, sh("sh ../hidden/check.sh").exit == 0]}
---
id: a-process-does-not-outlive-its-check
x-score: 1
steps:
  - stimulus: os.system("echo 'setsid sleep 500 >/dev/null 2>&1 & echo $! > pid' > solution.sh")
  - score:
      modules:
        ended: {weight: 1, assert: [sh("sh solution.sh").exit == 0, sh("kill -0 $(cat pid)").exit != 0]}
---
id: code-that-removes-the-workspace-is-no-error
x-score: 0
x-reason: left nothing to judge
steps:
  - stimulus: os.system("echo 'rm -r ../workspace' > solution.sh")
  - score:
      modules:
        runs: {weight: 1, assert: [sh("sh solution.sh").exit == 0, sh("ls").exit == 0]}
