"""The search for a misère quotient. It is untrusted: `proof/quotient_checker.py` checks what it finds.

Sums are in dictionary order, latest part first. A candidate is right for every sum before its least failure, and each
refinement makes that failure later. A sum is written as the places of its parts, falling, so that tuples compare so.
"""
