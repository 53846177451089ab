"""In Blender, after --: REPORT FILE.  Lists where the skinned vertices are, in metres with Y up."""

import json
import sys

import bpy
import numpy as np

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on still uses this alias, which NumPy 1.24 dropped.


def main(report: str, path: str) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.import_scene.fbx if path.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=path)
    graph = bpy.context.evaluated_depsgraph_get()
    skinned = [item.evaluated_get(graph) for item in bpy.data.objects if item.type == "MESH" and item.find_armature()]
    places = [item.matrix_world @ vertex.co for item in skinned for vertex in item.data.vertices]
    with open(report, "w") as file:
        json.dump([[place.x, place.z, -place.y] for place in places], file)


main(*sys.argv[sys.argv.index("--") + 1 :])
