from released_quantiles import released_quantiles  # noqa: F401
