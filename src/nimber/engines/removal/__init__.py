"""Games in which a move only rules other moves out, such as Cram: a position is the set of moves still possible."""
