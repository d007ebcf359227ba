"""No-limit hold'em from the flop on."""
