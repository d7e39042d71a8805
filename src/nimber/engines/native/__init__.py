"""Kernels in a small part of Python, compiled straight to machine code by LLVM.

numba takes many seconds over a long kernel, as it works out types that these do not need. Here a value is a 64-bit
word that wraps around, an array, a record of those, or a vector; and a function is compiled for the kinds of value that
it is called with. `words.py` has what a kernel may call, and `statements.py` and `values.py` what it may say.
"""
