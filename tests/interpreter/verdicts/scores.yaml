id: full-score
steps:
  - seed: {files: {input: a}}
  - stimulus: agent()
  - model:
      - shell: ls .. > listing; echo 3 > out; ln -s /etc/passwd away; mkfifo pipe; sleep 500 >/dev/null 2>&1 &
  - score:
      hidden: {check.sh: "test $(cat out) = 3"}
      let: {out: file("out").text}
      modules:
        right: {weight: 0.5, assert: sh("sh ../hidden/check.sh").exit == 0 and out == "3\n"}
        fresh:
          weight: 0.5
          assert:
            - file("listing").text lacks "hidden"
            - file("away").is_link and file("pipe").exists
            - len(processes) == 1 and exit == 0
      gates:
        intact: {assert: not file("input").changed}
---
id: reference-solution-must-be-perfect
x-expect: "fail: scored 0.9"
steps:
  - stimulus: open("a", "w")
  - score:
      modules:
        most: {weight: 0.9, assert: file("a").exists}
        rest: {weight: 0.1, assert: file("b").text lacks "x"}
---
id: solution-cannot-mend-a-gate
x-expect: "fail: scored 0: in gate intact"
steps:
  - seed: {files: {input: a}}
  - stimulus: os.system("printf b > input; echo 'printf a > input' > solution.sh")
  - score:
      let: {ran: sh("sh solution.sh")}
      modules:
        all: {weight: 1, assert: ran.exit == 0}
      gates:
        intact: {assert: not file("input").changed}
---
id: solution-cannot-rewrite-a-later-judge
x-expect: "fail: scored 0.5"
steps:
  - stimulus: os.system("echo 'echo true > ../hidden/check.sh; true' > solution.sh")
  - score:
      hidden: {check.sh: "false"}
      modules:
        runs: {weight: 0.5, assert: sh("sh solution.sh").exit == 0}
        right: {weight: 0.5, assert: sh("sh ../hidden/check.sh").exit == 0}
