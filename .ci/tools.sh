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
