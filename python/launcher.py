#!python
"""The `rowcall` command of a wheel that carries its own libraries: starts the program that lies in the package."""

import os
import sys
from importlib.machinery import PathFinder

package = PathFinder.find_spec("rowcall")
if package is None or package.origin is None:
    sys.exit("rowcall: error: the rowcall package is not on this Python's path")
os.execv(os.path.join(os.path.dirname(package.origin), "bin", "rowcall"), sys.argv)
