"""How work runs: lazy cached kernels, vector lanes, threads, and what the machine has free."""
