"""In Blender, after --: BODY.glb OUT [DEGREES SCALE ASIDE].  Writes a jacket for that body as OUT.fbx and OUT.glb.

It has no skeleton. Its sleeves hang DEGREES lower than the body's arms, and it is SCALE times as large and stands
ASIDE metres to the left, as a garment from another modeller would.
"""

import math
import re
import sys
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on still uses this alias, which NumPy 1.24 dropped.

COVERED = ("spine", "chest", "clavicle", "shoulder", "arm")
GAP = 0.008


def lower_arms(armature: Any, degrees: float) -> None:
    for bone in armature.pose.bones:
        if re.search("upper_?arm(?!.*twist)", bone.name.lower()):
            head = armature.matrix_world @ bone.head
            turn = Matrix.Rotation(math.copysign(math.radians(degrees), head.x), 4, "Y")
            about_head = Matrix.Translation(head) @ turn @ Matrix.Translation(-head)
            bone.matrix = armature.matrix_world.inverted() @ about_head @ armature.matrix_world @ bone.matrix
            bpy.context.view_layer.update()


def jacket_of(body: Any, placement: Any) -> Any:
    covered = {group.index for group in body.vertex_groups if any(word in group.name.lower() for word in COVERED)}
    cloth = bmesh.new()
    cloth.from_object(body, bpy.context.evaluated_depsgraph_get())
    cloth.transform(body.matrix_world)
    bmesh.ops.remove_doubles(cloth, verts=cloth.verts, dist=1e-5)
    cloth.normal_update()
    weights = cloth.verts.layers.deform.active
    for vertex in cloth.verts:
        vertex.co += vertex.normal * GAP
    bare = [vertex for vertex in cloth.verts if sum(w for i, w in vertex[weights].items() if i in covered) < 0.5]
    bmesh.ops.delete(cloth, geom=bare, context="VERTS")
    cloth.verts.layers.deform.remove(weights)
    cloth.transform(placement)
    mesh = bpy.data.meshes.new("Jacket")
    cloth.to_mesh(mesh)
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    denim = bpy.data.materials.new("Denim")
    denim.diffuse_color = (0.05, 0.15, 0.5, 1)
    mesh.materials.append(denim)
    return bpy.data.objects.new("Jacket", mesh)


def main(body_file: str, out: str, degrees: str = "35", scale: str = "1.07", aside: str = "0.4") -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=body_file)
    body = max((item for item in bpy.data.objects if item.type == "MESH"), key=lambda item: len(item.data.vertices))
    armature = body.find_armature()
    armature.animation_data_clear()
    for bone in armature.pose.bones:
        bone.matrix_basis.identity()
    bpy.context.view_layer.update()
    lower_arms(armature, float(degrees))
    jacket = jacket_of(body, Matrix.Translation((float(aside), 0, 0)) @ Matrix.Scale(float(scale), 4))
    for item in list(bpy.data.objects):
        if item != jacket:
            bpy.data.objects.remove(item)
    bpy.context.scene.collection.objects.link(jacket)
    # Its vertices then lie elsewhere than the body's.
    jacket.modifiers.new("Coarser", "DECIMATE").ratio = 0.4
    bpy.ops.export_scene.fbx(filepath=out + ".fbx", bake_anim=False)
    bpy.ops.export_scene.gltf(filepath=out + ".glb", export_apply=True, export_animations=False)


main(*sys.argv[sys.argv.index("--") + 1 :])
