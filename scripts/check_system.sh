#!/bin/sh
# Names every missing system package at once, before a long build finds them one by one.
python=${PYTHON:-python3}
missing=0

need() {
    what=$1 remedy=$2
    shift 2
    if ! "$@" > /dev/null 2>&1; then
        echo "missing: $what. $remedy" >&2
        missing=1
    fi
}

need "Rust (cargo)" "Install it with rustup." cargo --version
need "a C++ compiler" "On Debian or Ubuntu: apt install g++" "${CXX:-c++}" --version
need "Python 3.10 or later" "On Debian or Ubuntu: apt install python3" \
    "$python" -c "import sys; sys.exit(sys.version_info < (3, 10))"
need "pip" "On Debian or Ubuntu: apt install python3-pip" "$python" -m pip --version
need "Python's venv" "On Debian or Ubuntu: apt install python3-venv" "$python" -c "import ensurepip, venv"
exit $missing
