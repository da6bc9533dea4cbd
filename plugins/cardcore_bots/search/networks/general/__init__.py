"""Networks that can learn any trick game of the kernel, from what its tables say of each move."""
