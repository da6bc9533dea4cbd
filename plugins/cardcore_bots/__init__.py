"""The bots that ship with cardcore, one module each."""
