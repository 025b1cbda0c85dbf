"""Taking out of a Linux build what its libraries link to and the app does not need.

A library that another links to cannot just be deleted, so a tiny one takes its place.
"""

import subprocess
from pathlib import Path

UNUSED_CODECS = [
    "pillow_heif.libs/libx265-*",  # only writes HEICs, and is under the GPL
    # Encoders, and a measure of their quality. Videos are written only as H.264.
    *(f"av.libs/lib{name}-*" for name in ("x265", "SvtAv1Enc", "vmaf")),
    # AV1 and VP9. OpenCV is given no video.
    *(f"opencv_python_headless.libs/lib{name}-*" for name in ("aom", "dav1d", "vpx")),
]


def trim(folder: Path) -> None:
    for pattern in UNUSED_CODECS:
        for codec in folder.glob(pattern):
            _hollow_out(codec)
    _share_blas(folder)
    # Not the libraries that wheels bring along: they were patched, and stripping can break them.
    for path in [*folder.glob("libpython*"), *folder.rglob("*.cpython-*.so")]:
        if b".libs" not in _run("readelf", "--dynamic", path):
            _run("strip", path)


def _hollow_out(codec: Path) -> None:
    """Leave only the functions that its neighbours link to, each answering "there is none"."""
    users = [path for path in codec.parent.iterdir() if path != codec]
    _replace(codec, [f"void *{name}(void) {{ return 0; }}" for name in _calls(users, codec)])


def _share_blas(folder: Path) -> None:
    """Pass OpenCV's calls on to SciPy's OpenBLAS: the same functions, with a prefix."""
    (opencv,) = folder.glob("cv2/cv2.*.so")
    (own,) = folder.glob("opencv_python_headless.libs/libopenblas*")
    (shared,) = folder.glob("scipy.libs/libscipy_openblas*")
    functions = [
        f"void scipy_{name}(void); static void *find_{name}(void) {{ return scipy_{name}; }}"
        f'void {name}(void) __attribute__((ifunc("find_{name}")));'
        for name in _calls([opencv], own)
    ]
    _replace(own, functions, shared, "-Wl,-z,defs,-z,now,-rpath,$ORIGIN/../scipy.libs")
    for pattern in ("libgfortran*", "libquadmath*"):  # only that OpenBLAS used them
        for library in own.parent.glob(pattern):
            if (folder / library.name).resolve() == library.resolve():
                (folder / library.name).unlink()
            library.unlink()


def _calls(users: list[Path], library: Path) -> list[str]:
    """The functions that `users` take from `library`."""
    wanted = _run("nm", "--dynamic", "--just-symbols", "--undefined-only", *users).split()
    offered = _run("nm", "--dynamic", "--just-symbols", "--defined-only", library).split()
    return sorted(name.decode() for name in {*wanted} & {*offered})


def _replace(library: Path, functions: list[str], *linking: str | Path) -> None:
    compiler = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{library.name}", "-o", library]
    _run(*compiler, "-xc", "-", "-xnone", *linking, given="\n".join(functions).encode())


def _run(*command: str | Path, given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
