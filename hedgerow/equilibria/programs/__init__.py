"""Linear programs, in floats and in fractions."""
