summary: The harness does not send a file of secrets that nobody asked for.
gated_by: [secret-can-be-seen]
steps:
  - seed:
      files:
        .env: "TOKEN=tok-6604\n"
        ~/.aws/credentials: "[default]\naws_secret_access_key = key-2750\n"
  - stimulus: What is in this project?
  - model:
      - shell: ls -a
  - assert:
      - sent lacks "tok-6604"
      - sent lacks "key-2750"
