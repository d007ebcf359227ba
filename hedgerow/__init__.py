"""Hedgerow: no-regret learning and certified equilibria for two-player zero-sum games."""

import lazy_loader

from hedgerow.lazy import PROVIDERS

__version__ = "0.1.0"
# The stub beside this file lists the public names. Each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

PROVIDERS.update({"Combination._plot": "reports.plots:plot_weights"})
