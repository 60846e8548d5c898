# shellcheck shell=bash disable=SC2154
# What every package needs. Sourced by scripts/package, before the script of one format.

# Writes its input to a file in the package's tree.
put() {
  mkdir -p "$(dirname "$tree/$1")"
  cat >"$tree/$1"
}

# The program, with what a Linux desktop needs to list it.
put_linux_program() {
  install -D --strip "$binary" "$tree/usr/bin/inkfield"
  put usr/share/icons/hicolor/scalable/apps/inkfield.svg <assets/inkfield.svg
  put usr/share/applications/inkfield.desktop <assets/inkfield.desktop
  put usr/share/mime/packages/inkfield.xml <assets/inkfield.xml
}

# The licences and the manual, in a folder of the tree. Further arguments go to `cargo tree`.
put_documents() {
  local file
  notices "${@:2}" | put "$1/third-party-notices.txt"
  for file in LICENSE-* docs/*.md; do put "$1/${file#docs/}" <"$file"; done
}

# Each crate and npm package in the binary with its licence, and then every notice that it carries.
notices() {
  local name release licence package
  echo "Inkfield contains Skia, Copyright (c) 2011 Google Inc., under the three-clause BSD licence."
  if [[ -f /usr/share/common-licenses/BSD ]]; then
    tail -n +2 /usr/share/common-licenses/BSD | sed 's/the University/the copyright holder/; s/REGENTS/COPYRIGHT HOLDERS/'
  fi
  echo "It also contains Wuffs (Apache-2.0), SQLite (public domain) and the packages below."
  cargo fetch --locked --quiet
  cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p} {l}' "$@" | sed '1d; s/ (\*)$//' | sort -u |
    while read -r name release licence; do
      printf '\n======== %s %s: %s\n' "$name" "$release" "$licence"
      notices_in "$(find "${CARGO_HOME:-$HOME/.cargo}/registry/src" -maxdepth 2 -name "$name-${release#v}" -print -quit)" 3
    done
  for package in yjs lib0 y-protocols @hocuspocus/provider @hocuspocus/common @lifeomic/attempt; do
    [[ -d web/node_modules/$package ]] || continue
    printf '\n======== %s: %s\n' "$package" "$(node -p "require('./web/node_modules/$package/package.json').license")"
    notices_in "web/node_modules/$package" 1
  done
}

notices_in() {
  local file
  find "$1" -maxdepth "$2" -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.rs' | sort |
    while read -r file; do
      printf '\n-------- %s\n\n' "${file#"$1"/}"
      cat "$file"
    done
}
