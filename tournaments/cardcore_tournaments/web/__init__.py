"""Serves a live card table to browsers, for `cardcore play --web`."""
