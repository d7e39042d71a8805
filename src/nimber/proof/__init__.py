"""The trusted part: statements, claims, and the only code that can say `proved`. It starts at `certify`."""
