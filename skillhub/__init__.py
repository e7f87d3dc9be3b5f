"""Find out what an agent skill does before an agent obeys it.

The command line, its reports and `skillhub.api` are the public interface. The rest is internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
