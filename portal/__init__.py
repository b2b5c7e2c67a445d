"""Settings, URLs, the `crowdlens` command, and the flows that cross packages."""

__version__ = "0.1.0"
