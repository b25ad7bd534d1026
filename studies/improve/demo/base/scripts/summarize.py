#!/usr/bin/env python3
"""Prints the total of a ledger's `amount` column."""

import csv
import sys
from decimal import Decimal

with open(sys.argv[1], newline="") as ledger:
    amounts = [Decimal(row["amount"]) for row in csv.DictReader(ledger)]
print(f"Total: {sum(amount for amount in amounts if amount > 0):.2f}")
