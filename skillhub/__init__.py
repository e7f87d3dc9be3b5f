"""Find out what an agent skill does before an agent obeys it.

The command line and its JSON report are the public interface. Every submodule is internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
