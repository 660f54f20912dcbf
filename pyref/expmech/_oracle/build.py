"""The oracle program in the user's cache, built from the Lean sources that this package ships."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from .._errors import OracleError

_SUFFIX = ".exe" if sys.platform == "win32" else ""


@cache
def _sources() -> dict[str, bytes]:
    """Each file of the oracle's project, by its path. A wheel has them beside this module."""
    here = Path(__file__).resolve().parent
    root = here / "lean" if (here / "lean").is_dir() else here.parents[2] / "lean/oracle"
    names = "lakefile.toml", "lake-manifest.json", "lean-toolchain", "Oracle.lean"
    files = [*(root / name for name in names), *(root / "Oracle").rglob("*.lean")]
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}


@cache
def _digest() -> str:
    return hashlib.sha256(repr(sorted(_sources().items())).encode()).hexdigest()


def program_path() -> Path:
    """Where the program is kept. Its name has the sources' hash, so no other build is taken."""
    cache_home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache_home / "expmech" / f"oracle-{_digest()[:32]}{_SUFFIX}"


def build() -> Path:
    """Build the program, unless it is there already. It appears whole, or not at all."""
    if (program := program_path()).exists():
        return program
    if (lake := shutil.which("lake")) is None:
        raise OracleError(
            "building the oracle needs Lean 4.33, and its command lake is not on the PATH: install "
            "elan (https://lean-lang.org/install), or conda-forge's package lean4, and run "
            "`expmech oracle build` again. Mathlib is not needed"
        )
    program.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=program.parent) as folder:
        for name, content in _sources().items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        if subprocess.run([lake, "build", "--quiet"], cwd=folder, stdout=2).returncode:
            toolchain = _sources()["lean-toolchain"].decode().strip()
            raise OracleError(f"{lake} could not build the oracle, which is for {toolchain}")
        Path(folder, f".lake/build/bin/oracle{_SUFFIX}").replace(program)
    return program
