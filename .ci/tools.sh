# Installs tools on first use, and puts them first for the rest of the calling script.

# Usage: use_conda PACKAGE...
use_conda() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/combat-targeting/${1//=/-}-$#
  [ -d "$prefix/bin" ] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
  export PATH=$prefix/bin:$PATH
}

# Usage: use_rust VERSION [TARGET]
use_rust() {
  if command -v micromamba >/dev/null; then
    use_conda "rust=$1" ${2:+"rust-std-$2=$1"}
  else
    rustup toolchain install "$1" --profile minimal ${2:+--target "$2"}
    export RUSTUP_TOOLCHAIN=$1
  fi
}

# Puts `chromium` and `node` on the path, and playwright-core where Node finds it.
use_browser() {
  if ! command -v chromium >/dev/null; then
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
  fi
  command -v npm >/dev/null || use_conda nodejs
  local version=1.64.1
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/combat-targeting/playwright-core-$version
  [ -d "$prefix/node_modules/playwright-core" ] || npm install --silent --prefix "$prefix" "playwright-core@$version"
  export NODE_PATH=$prefix/node_modules
}
