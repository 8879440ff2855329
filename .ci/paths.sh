# Sourced from the root of the checkout. Sets `checkout`, `target`, and `scratch`: an empty folder outside the checkout,
# which is removed on exit.

checkout=$PWD
mkdir -p "${CARGO_TARGET_DIR:-target}"
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
