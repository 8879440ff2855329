# What `c` and `csharp` both need. Sourced after user.sh, it installs the C library under `prefix`.

say "install the C library"
prefix=$scratch/prefix
# Without the rest of the workspace the dependencies have other features, and rapier would be built again.
printf '#!/bin/sh\nexec cargo "$@" --workspace --locked\n' >"$scratch/cargo"
chmod +x "$scratch/cargo"
cmake -S crates/navcore-c -B "$scratch/build" -DNAVCORE_BAKE=ON -DNAVCORE_CARGO="$scratch/cargo" \
  -DNAVCORE_TARGET_DIR="$target" -DCMAKE_INSTALL_LIBDIR=lib >/dev/null
cmake --build "$scratch/build"
cmake --install "$scratch/build" --prefix "$prefix"

# Builds a Rust program on the very crates that the library has. For an example, cargo would build the baker again.
build_rust() {
  local crate externs=()
  for crate in navcore navcrowd navbake; do externs+=(--extern "$crate=$target/release/lib$crate.rlib"); done
  rustc --edition 2024 -O -L "$target/release/deps" "${externs[@]}" "$checkout/crates/navcore-c/$1" -o "$2"
}
build_rust examples/yard.rs "$scratch/rust-yard"
"$scratch/rust-yard" >"$scratch/rust.txt"
grep -qx '8 arrived' "$scratch/rust.txt" || fail "not all of Rust's units arrived"

same_as_rust() {
  diff "$scratch/rust.txt" - || fail "it does not print what Rust does"
  echo "it prints the same $(wc -l <"$scratch/rust.txt") lines as Rust"
}
