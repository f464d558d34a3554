#!/usr/bin/env bash
# Gradescope runs this once, to build its image. That image's Python is too old for the grader,
# so uv fetches the version that the teacher uses.
set -euo pipefail

cd "$(dirname "$0")"
if [ -d source ]; then cd source; fi
root=$(dirname "$PWD")

if ! python3 -m pip --version; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip
fi
python3 -m pip install --upgrade --target "$root/tools" uv

export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
"$root/tools/bin/uv" venv --clear --python "$(cat python-version.txt)" "$root/venv"
"$root/tools/bin/uv" pip install --python "$root/venv" ./grader
"$root/venv/bin/celltower" --help
