# What `c` and `csharp` both need. Sourced after user.sh, it installs the C library under `prefix`.

say "install the C library"
prefix=$scratch/prefix
cmake -S crates/navcore-c -B "$scratch/build" -DNAVCORE_BAKE=ON -DNAVCORE_TARGET_DIR="$target" -DCMAKE_INSTALL_LIBDIR=lib >/dev/null
cmake --build "$scratch/build"
cmake --install "$scratch/build" --prefix "$prefix"
cargo build --release --locked --package navcore-c --features bake --examples
"$target/release/examples/yard" >"$scratch/rust.txt"
grep -qx '8 arrived' "$scratch/rust.txt" || fail "not all of Rust's units arrived"

same_as_rust() {
  diff "$scratch/rust.txt" - || fail "it does not print what Rust does"
  echo "it prints the same $(wc -l <"$scratch/rust.txt") lines as Rust"
}
