"""In Blender, after --: REPORT WEIGHT FILE...  Counts each file's vertices, and those that have that weight."""

import json
import sys
from typing import Any

import bpy
import numpy as np

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on still uses this alias, which NumPy 1.24 dropped.


def read(path: str, weight: float) -> dict[str, Any]:
    bpy.ops.wm.read_homefile(use_empty=True)
    try:
        (bpy.ops.import_scene.fbx if path.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=path)
    except RuntimeError as error:
        return {"failure": str(error)[-200:]}
    vertices = [vertex for mesh in bpy.data.meshes for vertex in mesh.vertices]
    marked = sum(any(abs(entry.weight - weight) < 1e-5 for entry in vertex.groups) for vertex in vertices)
    return {"vertices": len(vertices), "marked": marked}


def main(report: str, weight: str, *paths: str) -> None:
    with open(report, "w") as file:
        json.dump({path: read(path, float(weight)) for path in paths}, file)


main(*sys.argv[sys.argv.index("--") + 1 :])
