"""Generate C and C++ enum tables from YAML. The modules here are not a public interface."""

__version__ = "0.4.0"
