"""gltf_reference.py TOOLS MODEL OUT.obj: pose a glTF by the specification's formula, sharing no code with Sinew.

TOOLS holds the independent glTF reader that comes with the real rigs. Prints the step that gives the same pose.
"""

import sys
from pathlib import Path

import numpy as np


def main(tools: str, model: str, out: str) -> int:
    sys.path.insert(0, tools)
    from gltf_file import GltfFile, deform

    try:
        file = GltfFile(model)
    except NotImplementedError:
        return 3
    # That reader is exact on keys only, and every channel has reached its last key at the end.
    clip = 0 if file.json.get("animations") else None
    time = file.duration(0) if clip == 0 else 0.0
    points = [
        deform(part.positions, part.weights, file.skin_matrices(part.skin, clip, time))[part.weights.sum(1) > 0]
        for part in file.parts()
    ]
    Path(out).write_text("".join(f"v {x} {y} {z}\n" for x, y, z in np.concatenate(points)))
    print("pose file" if clip is None else f"pose clip=0 time={time}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
