"""Plain data into and out of text and files."""
