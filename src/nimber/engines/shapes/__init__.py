"""Table kernels for clauses whose shape lets a cell reuse the work of an earlier one."""
