"""Code that several sections share: value parsers, formulas, and the types that hooks return."""
