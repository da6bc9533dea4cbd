"""Confines a bot's processes with Linux namespaces and a seccomp filter."""
