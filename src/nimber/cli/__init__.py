"""The command line: read a request, call one function, show the result."""
