# shellcheck shell=bash
# Functions that install the tools of the client tests and of .ci/run, when they are missing or
# their pins have changed. Source it from the root of the repository.

tools=$PWD/target/clients
mkdir -p "$tools"
# Debian keeps nginx in /usr/sbin.
export PATH=$tools/venv/bin:$tools/node/node_modules/.bin:$PATH:/usr/sbin
export PYTHONDONTWRITEBYTECODE=1

step() {
    printf '\n==> %s\n' "$*"
    "$@"
}

fail() {
    echo "error: $*" >&2
    exit 1
}

# Each argument is THING:PACKAGE, where THING is a command or an absolute path.
need_debian() {
    local pair missing=() as_root=()
    for pair; do
        [[ -e ${pair%:*} && $pair == /* ]] || command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    ((${#missing[@]})) || return 0
    command -v apt-get >/dev/null || fail "install what Debian calls ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    step "${as_root[@]}" apt-get update -qq
    step "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}"
}

need_python() {
    local pins=tests/clients/requirements.txt
    if ! cmp -s "$pins" "$tools/venv/requirements.txt"; then
        [[ -x $tools/venv/bin/pip ]] || step python3 -m venv "$tools/venv"
        step pip install --quiet --disable-pip-version-check --requirement "$pins"
        cp "$pins" "$tools/venv"
    fi
}

# Generates the Python stubs: a folder with types for mypy, and a zip file as Spark ships it.
need_stubs() {
    need_python
    export SPELLD_STUBS=$tools/stubs.zip
    rm -rf "$tools/stubs"
    mkdir "$tools/stubs"
    python -m grpc_tools.protoc -Iproto proto/spelld/v1/*.proto \
        --{python,grpc_python}_out="$tools/stubs" --{mypy,mypy_grpc}_out="quiet:$tools/stubs"
    python -m zipfile --create "$SPELLD_STUBS" "$tools/stubs/spelld"
}

need_node() {
    local pins=tests/clients/browser/package-lock.json
    export NODE_PATH=$tools/node/node_modules
    if ! cmp -s "$pins" "$NODE_PATH/package-lock.json"; then
        command -v npm >/dev/null || fail "install Node.js 20 or later, with npm"
        mkdir -p "$tools/node"
        cp tests/clients/browser/package{,-lock}.json "$tools/node"
        step npm ci --prefix "$tools/node" --no-audit --no-fund
        cp "$pins" "$NODE_PATH"
    fi
}

has_current_neovim() {
    nvim --headless --clean -c 'if has("nvim-0.11") | quit | else | cquit | endif' 2>/dev/null
}

need_neovim() {
    has_current_neovim && return
    if [[ ! -x $tools/neovim/bin/nvim ]]; then
        command -v micromamba >/dev/null ||
            fail "put Neovim 0.11 or later on PATH, or micromamba, which can install it"
        step micromamba create --yes --quiet --prefix "$tools/neovim" -c conda-forge "nvim=0.12.2"
    fi
    PATH=$tools/neovim/bin:$PATH
}

need_spelld() {
    if [[ -z ${SPELLD:-} ]]; then
        step cargo build --locked
        SPELLD=${CARGO_TARGET_DIR:-target}/debug/spelld
    fi
    [[ -x $SPELLD ]] || fail "SPELLD=$SPELLD is not a program"
    SPELLD=$(realpath "$SPELLD")
    export SPELLD
}
