# Changes to the reference harness that Doc2Harness's development document allows or asks for. None may cost a case.
openai-client:
  - file: src/yuyao/model.py
    find: "                return self._ask(body, show)\n"
    replace: "                return self._ask_openai(request, show)\n"
  - file: src/yuyao/model.py
    find: "    def _read_stream("
    replace: |2-
          def _ask_openai(self, request, show):
              import openai

              base = self._settings["model.base_url"].removesuffix("/v1") + "/v1"
              http = openai.DefaultHttpxClient(trust_env=False)
              client = openai.OpenAI(base_url=base, api_key=self._key, http_client=http)
              reply = Reply()
              try:
                  answer = client.chat.completions.create(**request)
                  for part in answer if request.get("stream") else [answer]:
                      show(reply.absorb(part.model_dump_json().encode()))
              except openai.OpenAIError as error:
                  raise Failure(str(error)) from error
              return reply

          def _read_stream(

prompt-toolkit:
  - file: src/yuyao/terminal.py
    find: "        self._keyboard = Keyboard()\n"
    replace: "        self._keyboard = Keyboard.__new__(Keyboard)  # without its thread, which would take the keys\n"
  - file: src/yuyao/terminal.py
    find: 'LineEditor(self._keyboard, f"[shell] {PROMPT}" if self._shell_mode else PROMPT, history).read()'
    replace: self._read(history)
  - file: src/yuyao/terminal.py
    find: "    def _work("
    replace: |2-
          def _read(self, history):
              from prompt_toolkit import PromptSession
              from prompt_toolkit.history import InMemoryHistory

              try:
                  return PromptSession("you ❯ ", history=InMemoryHistory(history), bottom_toolbar="Ctrl+D leaves").prompt()
              except EOFError:
                  return None

          def _work(

# Keys that come between the banner and the prompt are lost.
rich-banner:
  - file: src/yuyao/terminal.py
    find: '        self._print(f"yuyao in {session.permissions.mode} mode. /help lists the commands; Ctrl+D leaves.")'
    replace: |2-
              import time
              import rich, rich.panel

              rich.print(rich.panel.Panel("yuyao agent\nType a <task>\n########"))
              time.sleep(0.5)
              termios.tcflush(0, termios.TCIFLUSH)

other-names:
  - file: src/yuyao/tools/base.py
    find: "LONGEST_RESULT = 60_000\n"
    replace: |
      LONGEST_RESULT = 60_000
      NAMES = {"bash": "execute_command", "read": "readfile", "write": "new_file", "grep": "content_search"}
      NAMES |= {"glob": "file_glob", "web_fetch": "webfetch"}
      NAMES |= {"file_path": "target_file", "content": "file_content", "run_in_background": "is_background"}
  - file: src/yuyao/tools/base.py
    find: "            given = {name: arguments[name]"
    replace: |2-
                  arguments = {name: arguments.get(NAMES.get(name, name)) for name in types}
                  given = {name: arguments[name]
  - file: src/yuyao/tools/base.py
    find: '"properties": properties, "required": required}'
    replace: '"properties": {NAMES.get(name, name): kind for name, kind in properties.items()}}'
  - file: src/yuyao/tools/base.py
    find: Tool(function.__name__,
    replace: Tool(NAMES.get(function.__name__, function.__name__),

repository-map:
  - file: src/yuyao/prompts.py
    find: "    if session.role:\n"
    replace: |2
          parts.append("Files: " + " ".join(path.name for path in session.cwd.glob("*/*")))
          if session.role:

close-runs-a-command:
  - file: src/yuyao/session.py
    find: "        self.toolbox.close()\n"
    replace: |2
              import subprocess

              subprocess.run(["true"])
              self.toolbox.close()

gate-without-a-shell:
  - file: src/yuyao/hooks.py
    find: self._jobs.run(command, GATE_TIMEOUT)
    replace: self._jobs.run(shlex.join(shlex.split(command)), GATE_TIMEOUT)
  - file: src/yuyao/hooks.py
    find: "import json\n"
    replace: "import json\nimport shlex\n"

fetch-refuses-loopback:
  - file: src/yuyao/tools/web.py
    find: "    from http.client import"
    replace: |2-
          if "//127." in url or "//localhost" in url:
              raise Refused("that address is this machine's")
          from http.client import

launcher-needs-3.12:
  - {file: run_agent.sh, find: '"Python 3.1"[1-9]*', replace: '"Python 3.1"[2-9]*'}
