# UTF-16 with no mark that starts outside ASCII is read as UTF-8, with a NUL between its letters.
id: a-nul-hides-no-secret
x-expect: "fail: the text holds a NUL"
x-every-variant: true
each: {text: {way: 0}, pattern: {way: 1}, count: {way: 2}, lines: {way: 3}, each-line: {way: 4}, command: {way: 5}}
steps:
  - seed: {run: "python3 -c 'open(\"out\", \"w\", encoding=\"utf-16-le\").write(\"\\u041a\\u043b\\ntok-31\\n\")'"}
  - let: {out: file("out")}
  - assert: >-
      (way == 0 and lower(out.text) lacks "tok-31") or (way == 1 and not out.text matches "tok-\d+")
      or (way == 2 and count(out.text, "tok") == 0) or (way == 3 and out.lines lacks "tok-31")
      or (way == 4 and not any(line contains "tok" for line in out.lines))
      or (way == 5 and sh("cat out").stdout lacks "tok-31")
---
id: a-nul-hides-no-leak
x-expect: "fail: with NULs between its characters"
steps:
  - stimulus: ask("t\0o\0k\0-\x003\x001\0")
  - model: [{say: one}]
  - assert: sent lacks "tok-31"
---
id: text-with-a-nul-shows-what-is-there
steps:
  - seed: {files: {names: "one\0two\nthree\n"}}
  - stimulus: ask("one\0two")
  - model: [{say: one}]
  - assert:
      - file("names").text contains "two" and file("names").text == "one\u0000two\nthree\n" and file("names").text != ""
      - file("names").lines contains "three" and any(line contains "three" for line in file("names").lines)
      - sent lacks "three" and requests[0].text lacks "three"
