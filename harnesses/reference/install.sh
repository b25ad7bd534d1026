#!/bin/sh
# Installs yuyao from its wheel, with no network.
set -eu
exec python3 -m pip install --no-index --find-links "$(dirname "$0")/wheels" yuyao
