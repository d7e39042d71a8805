"""The version of nimber. It stands on this floor so that every other can name it."""

VERSION = "0.1.0"
