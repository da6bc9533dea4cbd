"""Turns a seat's view into states of the kernel, and plays those out."""
