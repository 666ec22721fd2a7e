"""Copies the libraries that the wheel's own needs into the wheel, on Linux.

    bundle.py BUILT_LIBRARY PACKAGE_FOLDER

A process has one library of each name, so a copy under its own name could be handed to another
package that needs a newer one. Each copy is renamed from `lib...` to `rpb...`. That is as long, so
the files that name it are changed in place, with no need of patchelf.
"""

import re
import subprocess
import sys
from pathlib import Path

# Every Linux that runs NumPy has these.
SYSTEM = re.compile(r"(ld-.*|lib(c|c\.musl-.*|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+))\.so")


def find_needed(library: Path) -> dict[str, Path]:
    listing = subprocess.run(["ldd", library], check=True, capture_output=True, text=True).stdout
    if "not found" in listing:
        sys.exit(f"{library} needs a library that is missing:\n{listing}")
    found = re.findall(r"^\s*(lib\S+) => (.+) \(0x[0-9a-f]+\)$", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found if not SYSTEM.match(name)}


def main() -> None:
    built, package = map(Path, sys.argv[1:])
    needed = find_needed(built)
    renamed = {name: "rpb" + name.removeprefix("lib") for name in needed}
    copies = {package / "libs" / renamed[name]: path for name, path in needed.items()}
    copies[package / built.name] = package / built.name
    for copy, original in copies.items():
        content = original.read_bytes()
        for old, new in renamed.items():
            content = content.replace(old.encode() + b"\0", new.encode() + b"\0")
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(content)


if __name__ == "__main__":
    main()
