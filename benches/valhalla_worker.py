"""Builds Valhalla's tiles for an extract, and times its requests in this process.

Usage: valhalla_worker.py EXTRACT DIRECTORY. Each input line is an action, a space and a JSON
request. Each output line is the elapsed seconds, a space, and the response or `null` on failure.
Existing tiles in DIRECTORY are reused.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import valhalla


def create_actor(extract: str, directory: Path) -> valhalla.Actor:
    tiles, config_path = directory / "tiles", directory / "valhalla.json"
    tiles.mkdir(parents=True, exist_ok=True)
    config_path.write_text(json.dumps(valhalla.get_config(tile_extract="", tile_dir=tiles)))
    if not any(tiles.iterdir()):
        executable = Path(valhalla.__file__).with_name("bin") / "valhalla_build_tiles"
        subprocess.run([executable, "-c", config_path, extract], check=True, stdout=sys.stderr)
    return valhalla.Actor(config_path)


def main() -> None:
    actor = create_actor(sys.argv[1], Path(sys.argv[2]))
    for line in sys.stdin:
        action, request = line.split(" ", 1)
        start = time.perf_counter()
        try:
            response = getattr(actor, action)(request)
        except RuntimeError:
            response = "null"
        print(time.perf_counter() - start, response, flush=True)


if __name__ == "__main__":
    main()
