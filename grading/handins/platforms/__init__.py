"""What each platform's downloads and uploads look like. A file here with a `PLATFORM` adds one."""

from importlib import import_module
from pkgutil import iter_modules

from .base import Platform

_MODULES = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
PLATFORMS: dict[str, Platform] = {
    module.PLATFORM.name: module.PLATFORM for module in _MODULES if hasattr(module, "PLATFORM")
}
