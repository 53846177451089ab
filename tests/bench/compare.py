"""compare.py RIG [CASE,CASE]: run Blender's benchmark and Sinew's in turn, and print how many times faster Sinew is.

Each runs twice: with drawing discarded ("no raster"), which leaves the work that no GPU would remove, and on llvmpipe.
The cases import and export take any character, and the others a rig from make_rig.py.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
NO_RASTER = "import,export,draw,draw_normalize,draw_multi,blur,pose,undo,normalize_all,smooth,limit_total,clean,mirror"
NO_RASTER += ",transfer,bone_heat"
RASTER = "draw_normalize,pose,select_box,select_lasso,select_circle"
# Blender records its undo step apart from the operator. Sinew's times include theirs.
WITH_UNDO = ("normalize_all", "limit_total", "clean")


def measure(command: list[str | Path], screen: str, cases: list[str], raster: bool) -> dict[str, Any]:
    environment = dict(os.environ) if raster else dict(os.environ, GALLIUM_NOOP="1", GALLIUM_THREAD="0")
    result = subprocess.run(["xvfb-run", "-a", "-s", f"-screen 0 {screen}x24", *command, "--only", ",".join(cases)],
                            env=environment, capture_output=True, text=True, check=True)
    return json.loads(result.stdout.splitlines()[-1])


def whole_process_ms(rig: str) -> float:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run([BUILD / "sinew", "edit", rig, "-o", Path(folder, Path(rig).name), "smooth"],
                           check=True, capture_output=True)
            times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main(rig: str, only: str = "") -> None:
    blender: list[str | Path] = ["blender", "--factory-startup", "-noaudio", "--enable-event-simulate",
                                 "--python", HERE / "blender_bench.py", "--", rig, "--seconds", "2"]
    print(f"| {Path(rig).name} | Blender | Sinew | Times |\n|---|--:|--:|--:|")
    for raster, listed in ((False, NO_RASTER), (True, RASTER)):
        cases = [case for case in listed.split(",") if not only or case in only.split(",")]
        if not cases:
            continue
        theirs = measure(blender, "1280x720", cases, raster)
        ours = measure([BUILD / "sinew_bench", rig], "1700x900", cases, raster)
        mode = "llvmpipe" if raster else "no raster"
        for key in sorted(theirs["ms"].keys() & ours["ms"].keys() - {"undo.push"}):
            slow = theirs["ms"][key] + (theirs["ms"].get("undo.push", 0) if key in WITH_UNDO else 0)
            fast = ours["ms"][key]
            print(f"| {key}, {mode}, ms | {slow:.2f} | {fast:.2f} | {slow / fast:.1f} |", flush=True)
        if "start_up" in ours["ms"]:
            print(f"| launch to ready, ms | | {ours['ms']['start_up']:.0f} | |")
        if raster:
            much, little = theirs["peak_memory_mb"], ours["peak_memory_mb"]
            print(f"| peak memory, MB | {much} | {little:.0f} | {much / little:.1f} |")
    print(f"| sinew edit smooth, whole process, ms | | {whole_process_ms(rig):.0f} | |")


if __name__ == "__main__":
    main(*sys.argv[1:])
