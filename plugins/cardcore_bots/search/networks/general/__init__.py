"""Networks that can learn any trick game on the kernel, from features derived from its tables."""
