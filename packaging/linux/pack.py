"""pack.py BUILD PREFIX VERSION: pack BUILD's program with the libraries that it takes from conda-forge's PREFIX."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
OLDEST_GLIBC = (2, 28)
PLUGINS = ["platforms/libqxcb.so", "xcbglintegrations/libqxcb-glx-integration.so", "iconengines/libqsvgicon.so",
           "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
           *(f"imageformats/libq{kind}.so" for kind in ("jpeg", "svg", "tga", "tiff", "webp"))]
# The graphics driver is built against the system's own copies of these.
OF_THE_SYSTEM = re.compile(r"lib(GL|GLX|EGL|OpenGL|X11|X11-xcb|xcb|xcb-glx)\.so")
# These packages of conda-forge come without their licences' text.
LICENCES_FROM_DEBIAN = {"libfreetype6": "/usr/share/doc/libfreetype6/copyright",
                        "libgcc": "/usr/share/doc/libgcc-s1/copyright",
                        "libstdcxx": "/usr/share/doc/libstdc++6/copyright"}
OF_GLIBC = re.compile(r"(lib(c|m|dl|rt|pthread|resolv|util)|ld-linux-x86-64)\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def libraries_of(programs: list[Path], prefix: Path) -> list[Path]:
    found: list[Path] = []
    waiting = list(programs)
    while waiting:
        for name in output_of("patchelf", "--print-needed", waiting.pop()).split():
            library = prefix / "lib" / name
            if not OF_THE_SYSTEM.match(name) and not OF_GLIBC.match(name) and library not in found:
                found.append(library)
                waiting.append(library)
    return found


def place(binary: Path, target: Path, to_libraries: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(binary, target)
    output_of("strip", "--strip-unneeded", target)
    output_of("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{to_libraries}", target)
    for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", output_of("objdump", "-p", target)):
        if (int(major), int(minor)) > OLDEST_GLIBC:
            sys.exit(f"{binary} needs glibc {major}.{minor}")


def copy_licences(shipped: list[Path], prefix: Path, folder: Path) -> None:
    """Those of each package that has one of the files."""
    wanted = {str(path.resolve().relative_to(prefix.resolve())) for path in shipped}
    sources = ["The libraries are these packages of conda-forge, whose recipes name their sources."]
    for record in sorted((prefix / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if wanted.isdisjoint(package["files"]):
            continue
        sources.append(f"{record.stem}: {package['license']}")
        if package["name"] in LICENCES_FROM_DEBIAN:
            shutil.copy(LICENCES_FROM_DEBIAN[package["name"]], folder / package["name"])
        else:
            shutil.copytree(Path(package["extracted_package_dir"], "info/licenses"), folder / package["name"])
    shutil.copy("/usr/share/common-licenses/GPL-3", folder)
    (folder / "sources.txt").write_text("\n".join(sources) + "\n")


def main(build: Path, prefix: Path, version: str) -> None:
    staged = build / f"sinew-{version}"
    shutil.rmtree(staged, ignore_errors=True)
    output_of("cmake", "--install", build, "--component", "manual", "--prefix", staged)
    place(build / "sinew", staged / "bin/sinew", "../lib")
    # It has the same functions, and many systems lack the newer one.
    output_of("patchelf", "--replace-needed", "libOpenGL.so.0", "libGL.so.1", staged / "bin/sinew")
    (staged / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = plugins\n")
    plugins = [prefix / "lib/qt6/plugins" / name for name in PLUGINS]
    for name, plugin in zip(PLUGINS, plugins):
        place(plugin, staged / "plugins" / name, "../../lib")
    libraries = libraries_of([build / "sinew", *plugins], prefix)
    for library in libraries:
        place(library, staged / "lib" / library.name, ".")

    (staged / "share/fonts").mkdir(parents=True)
    for font in ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"):
        shutil.copy(f"/usr/share/fonts/truetype/dejavu/{font}.ttf", staged / "share/fonts")
    shutil.copy("/usr/share/doc/fonts-dejavu-core/copyright", staged / "licences/dejavu")
    shutil.copy(HERE / "fonts.conf", staged / "share")
    shutil.copy(HERE / "sinew", staged)
    shutil.copy(HERE.parent.parent / "LICENSE", staged)
    compiled_in = [prefix / "include" / header for header in
                   ("CLI/CLI.hpp", "eigen3/Eigen/Core", "fast_float/fast_float.h", "glm/glm.hpp", "nlohmann/json.hpp")]
    copy_licences(libraries + plugins + compiled_in, prefix, staged / "licences")

    tarball = build / f"{staged.name}-linux-x86_64.tar.gz"
    output_of("tar", "-C", build, "--owner=0", "--group=0", "-czf", tarball, staged.name)
    print(tarball)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
