# The default image of `--sandbox docker`. An image of your own needs python3 (3.8 or newer) on its PATH.
FROM node:22-bookworm-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends bash ca-certificates curl git procps python3 python3-venv ripgrep \
 && rm -rf /var/lib/apt/lists/*
