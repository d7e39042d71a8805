"""Contest protocols: each judge's exact input and output."""
