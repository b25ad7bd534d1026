name: session
summary: Real harnesses use `bench session`. The test gives it a `bench` that runs inside the sandbox.
timeout: 120s
