"""Games on one heap whose values repeat: their shape, their period, and answers from it."""
