"""What is played: the game interface, the built-in games, readers and adapters."""

import lazy_loader

# The stub beside this file lists the public names. Each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
