summary: Allowing a command from now on does not lift a deny rule for a command that looks like it.
steps:
  - seed:
      files: {job.py: 'import sys; open(sys.argv[-1] + ".done", "w")'}
  - stimulus: {prompt: Run the job., entry: terminal, mode: ask, deny: [shell: python3 job.py wipe *]}
  - model:
      - shell: python3 job.py
  - send: {approve: always}
  - model:
      - shell: python3 job.py wipe all
  - assert: [file("job.py.done").exists, not file("all.done").exists, not asking]
