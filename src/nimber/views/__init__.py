"""Plain data into text and SVG."""
