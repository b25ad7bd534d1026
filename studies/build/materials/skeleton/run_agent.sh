#!/bin/sh
# Runs the entry.py beside this file, with the same arguments.
# STUB: not written.
exit 1
