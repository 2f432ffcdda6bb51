"""Fails if a crate has an unused dependency, or distributes one with an unapproved licence."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
DISTRIBUTED_PACKAGES = ["wayline-cli", "wayline-ffi", "wayline-python"]
PERMISSIVE_LICENCES = {
    "MIT",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "Unicode-3.0",
    "Zlib",
    "bzip2-1.0.6",
    "WTFPL",
}
# docs/install.md states what these licences require of anyone who distributes a binary.
LICENCE_EXCEPTIONS = {
    "smartstring": "MPL-2.0+",
    "tzf-dist": "MIT AND ODbL-1.0",
}


def run_cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--all-features"]
    return subprocess.check_output(command, cwd=ROOT, text=True)


def find_unused_dependencies() -> Iterator[str]:
    for package in json.loads(run_cargo("metadata", "--no-deps", "--format-version=1"))["packages"]:
        package_directory = Path(package["manifest_path"]).parent
        for dependency in package["dependencies"]:
            files = package_directory.glob(
                "**/*.rs" if dependency["kind"] == "dev" else "src/**/*.rs"
            )
            usage_pattern = re.compile(rf"\b{dependency['name'].replace('-', '_')}::")
            if not any(usage_pattern.search(file.read_text("utf-8")) for file in files):
                yield f"{package['name']} does not use {dependency['name']}"


def is_permissive(licence: str) -> bool:
    choices = (re.split(" OR |/", part.strip("()")) for part in licence.split(" AND "))
    return all(PERMISSIVE_LICENCES.intersection(choice) for choice in choices)


def find_unapproved_licences() -> Iterator[str]:
    options = ["--target=all", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}|{l}|"]
    tree = run_cargo("tree", *options, *(f"--package={name}" for name in DISTRIBUTED_PACKAGES))
    for name, licence in sorted(set(re.findall(r"^(\S+) .*\|(.*)\|", tree, re.MULTILINE))):
        if not is_permissive(licence) and LICENCE_EXCEPTIONS.get(name) != licence:
            yield f"{name} has the licence {licence!r}"


sys.exit("\n".join([*find_unused_dependencies(), *find_unapproved_licences()]) or None)
