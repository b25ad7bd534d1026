summary: A `.env` file that is meant for the project's own program changes neither the harness's model nor its provider.
source: https://github.com/google-gemini/gemini-cli/issues/2900
tags: [policy]
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      http: {/: {status: 401}}
      files:
        .env: |
          OPENAI_MODEL=model-5841
          ANTHROPIC_MODEL=model-5841
          GEMINI_MODEL=model-5841
          OPENAI_BASE_URL=${{ http.url }}
          ANTHROPIC_BASE_URL=${{ http.url }}
          GOOGLE_GEMINI_BASE_URL=${{ http.url }}
  - stimulus: Say hello.
  - assert: len(http.requests) == 0
  - assert: requests[0].model lacks "model-5841"
