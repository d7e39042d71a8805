"""The local page: a server on loopback, the worker processes that answer it, and its static files."""
