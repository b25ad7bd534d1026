name: tasks
summary: Scored tasks for a live model, each with a scripted reference solution.
timeout: 30m
fragments:
  # Both functions only observe. What is expected stays in the checks, where no solution's code can read it.
  python-probe:
    - let:
        py(code): json(sh("timeout 120 python3 -I ../hidden/probe.py <<'END'\n" + code + "\nEND").stdout)
  browser-probe:
    - let:
        browse(page): >-
          json(findall(sh("timeout 120 chromium --headless --no-sandbox --disable-gpu --allow-file-access-from-files"
          + " --virtual-time-budget=10000 --dump-dom file://" + dirs.hidden + "/" + page).stdout,
          "<title>(.*?)</title>")[0])
