# What the manual's commands get in place of those that would change this machine or rebuild davit.
# Each accepts only the forms below. ROOT is the checkout, and PLUGIN_EXAMPLE acts as that example.

# The packages must be among those that the tests install.
sudo() {
    [ "$1 $2" = "apt-get install" ]
    shift 2
    for package; do
        grep -qw -- "$package" "$ROOT/scripts/install-tools"
    done
}

export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
rustup() {
    [ "$1 $2" = "target add" ]
    rustc --print target-list | grep -x -- "$3" > /dev/null
}

cargo() {
    case "$*" in
        "run --release -- "*) davit "${@:4}" ;;
        "run --release --example plugin -- "*) DAVIT_BE_PLUGIN_EXAMPLE=1 "$PLUGIN_EXAMPLE" "${@:6}" ;;
        "install "*) grep -qF "cargo $*" "$ROOT/scripts/check-install" ;;
        *) echo "tests/manual/stand-ins.sh does not know \`cargo $*\`" >&2 && false ;;
    esac
}
