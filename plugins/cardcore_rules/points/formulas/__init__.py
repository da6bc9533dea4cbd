"""`scoring`: the formulas that score a deal, and how they are compiled, tested and described."""
