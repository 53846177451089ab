"""Applies weights that Sinew exported as JSON to the original objects in Blender.

A glTF export splits and reorders vertices, so they are matched by their place and not by their number.
"""

import json
from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper
from mathutils import Matrix, Vector
from mathutils.kdtree import KDTree

bl_info = {
    "name": "Sinew Weights",
    "description": "Apply skin weights from Sinew to the selected meshes",
    "blender": (3, 4, 0),
    "location": "File > Import > Sinew Weights",
    "category": "Import-Export",
}

Y_UP_TO_Z_UP = Matrix(((1, 0, 0), (0, 0, -1), (0, 1, 0)))
Row = list[tuple[int, float]]


def tree_of(points: list[Vector]) -> KDTree:
    tree = KDTree(len(points))
    for index, point in enumerate(points):
        tree.insert(point, index)
    tree.balance()
    return tree


def matches_in(ours: list[Vector], theirs: list[Vector]) -> list[list[int]]:
    """For each of our vertices, those of theirs at the same place."""
    size = max(max(point[axis] for point in ours) - min(point[axis] for point in ours) for axis in range(3))
    tolerance = 1e-4 * size
    if len(ours) == len(theirs) and all((a - b).length <= tolerance for a, b in zip(ours, theirs)):
        return [[index] for index in range(len(ours))]
    tree = tree_of(theirs)
    found = [sorted(tree.find_range(point, tolerance), key=lambda hit: hit[2]) for point in ours]
    return [[index for _, index, distance in hits if distance <= hits[0][2] + 0.01 * tolerance] for hits in found]


def rows_for(obj: Any, meshes: list[dict[str, Any]]) -> list[list[Row]]:
    """The rows that fit each vertex, from the mesh and the space in which most of them are found."""
    local = [vertex.co.copy() for vertex in obj.data.vertices]
    world = [obj.matrix_world @ point for point in local]
    best: list[list[Row]] = []
    for mesh in sorted(meshes, key=lambda mesh: mesh["name"] != obj.name):
        for ours, key, turn in ((local, "positions", Matrix.Identity(3)), (local, "positions", Y_UP_TO_Z_UP),
                                (world, "worldPositions", Y_UP_TO_Z_UP)):
            matches = matches_in(ours, [turn @ Vector(point) for point in mesh[key]])
            rows = [[mesh["weights"][index] for index in indices] for indices in matches]
            if sum(map(bool, rows)) > sum(map(bool, best)):
                best = rows
            if best and all(best):
                return best
    return best


def apply_rows(obj: Any, bones: list[str], rows: list[list[Row]]) -> None:
    """Replaces the weights of the bones' groups. Other vertex groups are left alone."""
    names = set(bones)
    for vertex, candidates in zip(obj.data.vertices, rows):
        if not candidates:
            continue
        old = {obj.vertex_groups[entry.group].name: entry.weight for entry in vertex.groups}
        # Where two parts touch, the vertex is the one whose weights it most resembles.
        row = max(candidates, key=lambda row: sum(min(weight, old.get(bones[bone], 0)) for bone, weight in row))
        for name in old.keys() & names:
            obj.vertex_groups[name].remove([vertex.index])
        for bone, weight in row:
            group = obj.vertex_groups.get(bones[bone]) or obj.vertex_groups.new(name=bones[bone])
            group.add([vertex.index], weight, "REPLACE")


class ImportSinewWeights(bpy.types.Operator, ImportHelper):
    """Apply skin weights from Sinew to the selected meshes"""

    bl_idname = "import_mesh.sinew_weights"
    bl_label = "Import Sinew Weights"
    bl_options = {"UNDO"}
    filename_ext = ".json"

    def fail(self, message: str) -> set[str]:
        self.report({"ERROR"}, message)
        return {"CANCELLED"}

    def execute(self, context: Any) -> set[str]:
        objects = [obj for obj in context.selected_objects if obj.type == "MESH" and obj.data.vertices]
        if not objects or context.mode == "EDIT_MESH":
            return self.fail("Select the meshes, and leave Edit Mode")
        try:
            with open(self.filepath, encoding="utf-8-sig") as file:
                sheet = json.load(file)
        except (OSError, ValueError) as error:
            return self.fail(f"Cannot read {self.filepath}: {error}")
        if not isinstance(sheet, dict) or sheet.get("format") != "sinew-weights" or sheet.get("version") != 1:
            return self.fail("This is not version 1 of Sinew's weights file")

        planned = [(obj, rows_for(obj, sheet["meshes"])) for obj in objects]
        for obj, rows in planned:
            missed = len(obj.data.vertices) - sum(map(bool, rows))
            if 2 * missed > len(obj.data.vertices):
                return self.fail(f"No mesh in the file has the shape of {obj.name}; nothing was changed")
            if missed:
                self.report({"WARNING"}, f"{missed} vertices of {obj.name} are not in the file, and keep their weights")
        for obj, rows in planned:
            apply_rows(obj, sheet["bones"], rows)
        return {"FINISHED"}


def menu_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(ImportSinewWeights.bl_idname, text="Sinew Weights (.json)")


def register() -> None:
    bpy.utils.register_class(ImportSinewWeights)
    bpy.types.TOPBAR_MT_file_import.append(menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(menu_entry)
    bpy.utils.unregister_class(ImportSinewWeights)
