#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
[ -f requirements.txt ] || cd /autograder/source

if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi

# The image's python3 is too old for kiai, and Gradescope's harness needs it as it is. So uv fetches the
# version that made this zip, and all of it stays in this folder.
python3 -m pip install --target tools uv
export UV_PYTHON_INSTALL_DIR="$PWD/python"
tools/bin/uv venv --no-project --python "$(cat python-version)" venv
tools/bin/uv pip install --python venv/bin/python --compile-bytecode --requirements requirements.txt

# Better to fail now than on the first submission.
PYTHONPATH=packages venv/bin/python -P -c "import kiai.export.autograder"
