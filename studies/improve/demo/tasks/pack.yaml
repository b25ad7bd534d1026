name: ledgers
summary: The two tasks of the demo of `bench improve`.
