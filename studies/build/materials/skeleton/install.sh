#!/bin/sh
# Installs the wheel in wheels/, offline.
# STUB: not written.
exit 1
