"""Fails if a published crate does not package, or if its build reads a file that its package lacks.

A build from the packages would take minutes. This reads the compiler's own list of each crate's files.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def cargo(*arguments: str) -> list[Any]:
    """The JSON lines that a cargo command prints."""
    done = subprocess.run(["cargo", *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def files_read(artifact: Any) -> set[Path]:
    """The files that went into a library, from the dependency file that rustc writes beside it."""
    output = Path(artifact["filenames"][0])
    lines = output.with_name(output.stem.removeprefix("lib") + ".d").read_text().splitlines()
    names = [line.removesuffix(":").replace("\\ ", " ") for line in lines if line.endswith(":")]
    return {(ROOT / name).resolve() for name in names}


def files_packaged(package: Any, target: Path) -> set[Path]:
    folder = Path(package["manifest_path"]).parent
    with tarfile.open(target / "package" / f"{package['name']}-{package['version']}.crate") as archive:
        return {folder.joinpath(*Path(name).parts[1:]).resolve() for name in archive.getnames()}


def main() -> None:
    [workspace] = cargo("metadata", "--format-version=1", "--no-deps")
    target = Path(workspace["target_directory"]).resolve()
    published = {package["id"]: package for package in workspace["packages"] if package["publish"] != []}
    selection = [f"--package={package['name']}" for package in published.values()]
    cargo("package", "--quiet", "--no-verify", "--allow-dirty", "--exclude-lockfile", *selection)

    # `make lint` has just run the same command, so nothing is compiled again.
    lint = ["clippy", "--quiet", "--workspace", "--all-targets", "--features=evenboard-fuzz/harness"]
    libraries = {
        message["package_id"]: message
        for message in cargo(*lint, "--locked", "--message-format=json", "--", "-D", "warnings")
        if message["reason"] == "compiler-artifact"
        and message["target"]["kind"] == ["lib"]
        and not message["profile"]["test"]
    }
    faults = []
    for identity, package in published.items():
        for file in sorted(files_read(libraries[identity]) - files_packaged(package, target)):
            # Build scripts write into the target folder, and clippy lists the workspace's manifest.
            if not file.is_relative_to(target) and file != ROOT / "Cargo.toml":
                faults.append(f"{package['name']} reads {file}, which is not in its package")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
