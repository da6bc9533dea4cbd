"""Writes and reads results files."""

import cardcore  # noqa: F401 (Until it is imported, compiled modules are not found.)
