"""Games with their openings, and positions across games: what the jobs work on, and `api/` wraps."""
