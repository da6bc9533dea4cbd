"""The games that ship with cardcore, each configured by YAML."""
