"""Many games at once, on local processes or a cluster."""
