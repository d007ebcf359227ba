"""A spot as arrays, and the compiled walk over them."""
