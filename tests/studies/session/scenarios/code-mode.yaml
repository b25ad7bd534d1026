summary: Calls that Codex makes from inside a script.
timeout: 120s
steps:
  - stimulus: Write a note.
  - model:
      - tool:
          name: exec
          arguments: |
            text(await tools.exec_command({cmd: "cat missing.txt"}));
            text(await tools.apply_patch("*** Begin Patch\n*** Add File: note.py\n+print(1)\n*** End Patch"));
      - tool: {name: exec, arguments: throw new Error("no")}
      - tool: {name: exec, arguments: text(1 + 1)}
      - tool:
          name: exec
          arguments: |
            await tools.apply_patch("*** Begin Patch\n*** Update File: note.py\n@@\n-absent\n+x\n*** End Patch");
  - assert: file("note.py").text == "print(1)\n"
