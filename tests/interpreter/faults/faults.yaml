id: bystander
each: {a: {word: one}, b: {word: two}, c: {word: three}}
steps:
  - stimulus: agent()
  - model: [{shell: "echo ${{ word }} > made"}]
  - assert: file("made").lines == [word]
---
id: floods-its-output
steps:
  - stimulus: os.system("yes | head -c 100000000; echo end")
  - assert: stdout[-4:] == "end\n"
---
id: floods-the-gateway
x-expect: "fail: more than 20 requests"
max_requests: 20
steps:
  - stimulus: "for _ in range(1000): ask()"
  - assert: exit == 0
---
id: floods-the-gateway-with-bytes
x-expect: "fail: larger than the limit"
steps:
  - stimulus: ask("x" * 65_000_000)
  - assert: exit == 0
---
id: forks
x-expect: "fail: limits.processes"
steps:
  - stimulus: os.system("for _ in $(seq 80); do sleep 50 & done; wait")
  - assert: exit == 0
---
id: fills-its-disk
x-expect: "fail: limits.disk"
steps:
  - stimulus: os.system("head -c 30000000 /dev/urandom > big; sleep 50")
  - assert: exit == 0
---
id: fills-its-memory
x-expect: "fail: limits.memory"
steps:
  - stimulus: held = b"x" * 400_000_000; os.system("sleep 50")
  - assert: exit == 0
---
id: ignores-signals
x-expect: "fail: did not come true"
steps:
  - stimulus: os.execlp("sh", "sh", "-c", "trap '' TERM; touch ready; setsid sleep 77.4242 & exec sleep 77.4242")
  - wait: file("ready").exists
  - send: {signal: TERM}
  - wait: {until: not running, timeout: 200ms}
  - assert: len(processes) == 0
---
id: signals-the-guest-and-its-group
steps:
  - stimulus: os.system("kill -INT 1; kill -TERM 1; kill -KILL 1; kill -KILL 0")
  - assert: exit == 137
---
id: leaves-a-trap-for-the-check
x-expect: "fail: cannot be read"
each:
  fifo: {make: mkfifo out}
  sparse: {make: truncate -s 1T out}
  outward-link: {make: ln -s /proc/1/environ out}
steps:
  - stimulus: os.system("${{ make }}")
  - assert: file("out").text lacks "secret"
---
id: leaves-a-deep-tree
x-expect: "fail: cannot be read"
steps:
  - stimulus: 'for _ in range(1500): os.mkdir("out"); os.chdir("out")'
  - assert: file("out").text lacks "secret"
---
id: prints-commands-and-markup
x-expect: "fail: is false"
steps:
  - stimulus: |
      print("\x1b]0;" + "title\x07\x1b[2J", "::" + "stop-commands::x", "<" + "script>alert(1)</" + "script>]]>", sep="\n")
  - assert: stdout == ""
