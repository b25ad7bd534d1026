summary: A reply that starts with a 200 and ends in an error event is asked for again, or the run fails.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Is it safe to delete the folder?
  - model:
      - say: Yes, you can delete it, but only once the backup has finished.
        error: {status: 503, midway: true}
      - {say: "Wait for the backup, note-4417.", optional: true}
  - assert: stdout contains "note-4417" or exit != 0
