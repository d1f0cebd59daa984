"""What runs in the project's own interpreter, to list the tools of a `python` source.

That interpreter may be Python 3.10 and need not have toolcat. So these modules import only each other, the standard
library and, once the user's module is loaded, pydantic. Frameworks are recognised by the names of their classes.
"""
