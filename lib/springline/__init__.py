"""Springline: ground estimates, grout forecasts and what-ifs for a rock tunnel under construction.

Each name loads on first use, so that importing a file does not wait for torch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
