"""Laws and tables as programs: `plan` says what to compute, and `python` and `cpp` write it down."""
