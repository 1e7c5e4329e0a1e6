"""The version, where both the package and its command can import it."""

__version__ = "0.3.0"
