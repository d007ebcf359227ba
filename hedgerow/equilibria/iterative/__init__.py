"""CFR and its kin: a rule at every decision, run in steps by an engine."""
