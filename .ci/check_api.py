"""Fails if the public API breaks that of a commit. Usage: check_api.py COMMIT"""

import json
import subprocess
import sys
from pathlib import Path

PRODUCTS = ["GeoQuery", "GeoQueryFiles", "GeoQueryLocation", "GeoQueryMongo"]
BASELINES = Path(".build/api/baselines")


def diagnose(commit: str) -> subprocess.CompletedProcess[str]:
    command = ["swift", "package", "--scratch-path", ".build/api/build", "diagnose-api-breaking-changes", commit]
    command += ["--baseline-dir", str(BASELINES.resolve()), "--products", *PRODUCTS]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def public_only(node: dict[str, object]) -> dict[str, object]:
    """The tool also lists `package` declarations, which are no promise. It marks them as internal."""
    for key in ("children", "accessors"):
        if isinstance(members := node.get(key), list):
            node[key] = [member for member in members if not member.get("isInternal")]
    return node


def main(commit: str) -> int:
    # The first run writes the commit's API down.
    first = diagnose(commit)
    baselines = list(BASELINES.glob("*/*.json"))
    if len(baselines) < len(PRODUCTS):
        print(first.stdout)
        return 1
    for baseline in baselines:
        baseline.write_text(json.dumps(json.loads(baseline.read_text(), object_hook=public_only)))
    second = diagnose(commit)
    print(second.stdout)
    return second.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
