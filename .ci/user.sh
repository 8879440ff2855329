# What several scripts do as a user would. Sourced after paths.sh.

say() { printf '\n-- %s (at %d s)\n' "$*" $SECONDS; }

fail() {
  echo "error: $*" >&2
  exit 1
}

# Prints the code that docs/c.md has in a language.
manual_code() { awk -v fence='```'"$1" '$0 == fence { inside = 1; next } /^```/ { inside = 0 } inside' "$checkout/docs/c.md"; }

# Commits the checkout as it stands to a new repository, and prints that one's URL. Its place is fixed, so that cargo
# keeps one clone of it and not one for each run.
git_url() {
  local repository=$target/ci-repository
  rm -rf "$repository"
  mkdir "$repository"
  tar -C "$checkout" -c --exclude=.git --exclude=target --exclude=node_modules . | tar -C "$repository" -x
  git -C "$repository" init -q -b main
  git -C "$repository" add -A
  git -C "$repository" -c user.name=ci -c user.email=ci@localhost -c commit.gpgsign=false commit -q -m Snapshot
  echo "file://$repository"
}

# Starts `navbake view` in the current folder, fetches its page, a script and the baked scene, and stops it.
view() (
  exec 3< <(exec navbake view)
  viewer=$!
  trap 'kill $viewer' EXIT
  read -r -t 60 address <&3 || fail "navbake view printed no address"
  fetch() { curl --silent --fail --noproxy '*' --max-time 60 "$address$1"; }
  [[ $(fetch "") == *"<canvas"* ]] || fail "$address is not the viewer's page"
  fetch main.js >/dev/null || fail "the viewer does not serve its script"
  for _ in {1..300}; do
    if bytes=$(fetch scene | wc -c) && ((bytes > 0)); then
      echo "$address serves its page, and a scene of $bytes bytes"
      return
    fi
    sleep 0.2
  done
  fail "the viewer baked nothing: $(fetch status)"
)
