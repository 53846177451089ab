"""Read, edit, check and save the skin weights of FBX and glTF characters.

    model = sinew.open("hero.fbx")
    model.smooth(iterations=2)
    model.save("hero.fbx")
"""

import os
import sys

from . import _core
from ._core import Error
from .mesh import Mesh
from .records import Bone, Clip, EditWarning, Finding, Layer, Report, Saved
from .session import Session

__all__ = ["Bone", "Clip", "EditWarning", "Error", "Finding", "Layer", "Mesh", "Report", "Saved", "Session", "open"]
__version__: str = _core.version
Error.__module__ = __name__
Error.__doc__ = "Bad input, a refused step or a failed write. The message names the cause."


def open(path: str | os.PathLike[str], *added: str | os.PathLike[str]) -> Session:
    """Open a model with its side file. Further files join it in one scene."""
    return Session(path, *added)


# Assimp's formats are first read by another process, which inside Maya or the like would be that whole program.
if os.path.basename(sys.executable or "").lower().startswith(("python", "mayapy")):
    _TRIAL = ("import sys; sys.path.insert(0, sys.argv[1]); import _core; _core.try_reading(sys.argv[2]); "
              "print('survived')")
    _core.use_trial_command([os.fsencode(word) for word in (sys.executable, "-I", "-c", _TRIAL, __path__[0])])
