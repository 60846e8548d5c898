# shellcheck shell=bash
# Puts a compiled Skia in the user's cache and points Cargo at it. Sourced by scripts/setup.

# These four change together with skia-safe in Cargo.toml. Chromium's release N carries Skia mN.
SKIA_CRATE_VERSION=0.99.0
SKIA_CRATE_COMMIT=a25a0fdb7d90429aa2d1
SKIA_MILESTONE=150
SKIA_FEATURE_KEY=gl-jpegd-jpege-pdf-svg-textlayout-x11

skia_cache=${XDG_CACHE_HOME:-$HOME/.cache}/inkfield/skia-$SKIA_CRATE_VERSION
skia_downloaded=$skia_cache/downloaded.tar.gz
skia_built=$skia_cache/built.tar.gz
skia_work=$skia_cache/work

# An archive gets its final name only when whole, so finding one means that it can be used.
provide_skia() {
  local cargo_config=$1
  # Elsewhere skia-safe fetches upstream's build by itself, and there is no second route.
  [[ $(uname) == Linux ]] || return 0

  if [[ ! -f $skia_downloaded && ! -f $skia_built ]]; then
    mkdir -p "$skia_cache"
    (
      flock -n 9 || { say "waiting for another set-up to finish with Skia" && flock 9; }
      [[ -f $skia_downloaded || -f $skia_built ]] && exit
      trap 'rm -rf "$skia_work"' EXIT
      trap 'exit 130' INT TERM HUP
      rm -rf "$skia_work"
      mkdir "$skia_work"
      if ! download_skia; then
        build_skia
      fi
    ) 9>"$skia_cache/lock"
  fi

  if [[ -f $skia_downloaded ]]; then
    write_if_changed "$cargo_config" "[env]
SKIA_BINARIES_URL = \"file://$skia_downloaded\""
  else
    install_packages "${SKIA_LIBRARY_PACKAGES[@]}"
    write_if_changed "$cargo_config" "[env]
SKIA_BINARIES_URL = \"file://$skia_built\"
SKIA_USE_SYSTEM_LIBRARIES = \"1\""
  fi
}

write_if_changed() {
  local file=$1 text=$2
  [[ -f $file && $(<"$file") == "$text" ]] && return
  printf '%s\n' "$text" >"$file.new"
  mv "$file.new" "$file"
}

download_skia() {
  local target url
  target=$(rustc -vV | sed -n 's/^host: //p')
  url=https://github.com/rust-skia/skia-binaries/releases/download/$SKIA_CRATE_VERSION
  url+=/skia-binaries-$SKIA_CRATE_COMMIT-$target-$SKIA_FEATURE_KEY.tar.gz
  say "looking for upstream's prebuilt Skia"
  curl --fail --location --silent --head --max-time 5 --output /dev/null "$url" &&
    curl --fail --location --progress-bar --speed-limit 1000 --speed-time 30 \
      --output "$skia_work/skia.tar.gz" "$url" &&
    gzip --test "$skia_work/skia.tar.gz" &&
    mv "$skia_work/skia.tar.gz" "$skia_downloaded"
}

build_skia() {
  is_debian || fail "upstream's prebuilt Skia is out of reach, and building it needs Debian 12"
  say "it is out of reach, so Skia will be built once, into $skia_cache"
  say "this downloads about 1 GB and takes about 13 minutes on two cores"
  install_packages "${SKIA_LIBRARY_PACKAGES[@]}" "${SKIA_TOOL_PACKAGES[@]}"
  cd "$skia_work" || exit
  fetch_skia_source
  compile_skia
  mkdir skia-binaries
  cp target/release/build/skia-bindings-*/out/skia/{*.a,bindings.rs} skia-binaries/
  tar czf skia.tar.gz skia-binaries
  mv skia.tar.gz "$skia_built"
  say "Skia is ready"
}

# Debian's source package of Chromium is the one copy of this Skia that a package mirror has.
fetch_skia_source() {
  local mirror version
  # A private apt state leaves the machine's own source lists as they are.
  local apt=(-o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD/cache" -o APT::Sandbox::User="$(id -un)")
  mirror=$(debian_mirror)
  [[ $mirror ]] || { as_root apt-get update -qq >&2 && mirror=$(debian_mirror); }
  [[ $mirror ]] || fail "building Skia needs Debian 12 (bookworm) among apt's sources"
  mkdir -p lists/partial cache
  echo "deb-src $mirror bookworm main" >sources.list
  apt-get "${apt[@]}" update -qq >&2
  version=$(apt-cache "${apt[@]}" showsrc chromium |
    sed -n "s/^Version: \($SKIA_MILESTONE\..*\)/\1/p" | sed -n 1p)
  [[ $version ]] || fail "the mirror has no source of Chromium $SKIA_MILESTONE, which carries this Skia"

  say "step 1 of 3: downloading the source"
  apt-get "${apt[@]}" source --download-only "chromium=$version" >&2
  say "step 2 of 3: unpacking it"
  xz -T0 -dc chromium_*.orig.tar.xz | tar x --strip-components=2 --wildcards \
    'chromium-*/third_party/skia/*' 'chromium-*/third_party/wuffs/*'
  rm chromium_*
  mkdir -p skia/third_party/externals
  ln -sfn ../../../wuffs/src skia/third_party/externals/wuffs
}

debian_mirror() {
  # shellcheck disable=SC2016 # $(REPO_URI) is apt's placeholder
  apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' 'Origin: Debian' | sed -n 1p
}

compile_skia() {
  mkdir -p src
  : >src/lib.rs
  cat >Cargo.toml <<TOML
[package]
name = "skia-for-inkfield"
edition = "2024"
[workspace]
[dependencies]
skia-bindings = { version = "=$SKIA_CRATE_VERSION", features = ["gl", "svg", "textlayout", "x11", "jpeg", "pdf"] }
TOML
  say "step 3 of 3: compiling"
  # Only -vv passes on ninja's "[done/total]" lines, from which the progress is read.
  SKIA_SOURCE_DIR=$PWD/skia SKIA_USE_SYSTEM_LIBRARIES=1 FORCE_SKIA_BUILD=1 \
    SKIA_GN_COMMAND=/usr/bin/gn SKIA_NINJA_COMMAND=/usr/bin/ninja \
    CLANGCC=clang-19 CLANGCXX=clang++-19 CC=clang-19 CXX=clang++-19 LIBCLANG_PATH=/usr/lib/llvm-19/lib \
    cargo build -vv --release --target-dir target 2>&1 | tee "$skia_cache/build.log" | show_progress ||
    fail "Skia did not compile; the output is in $skia_cache/build.log"
}

show_progress() {
  local line percent shown=0
  while IFS= read -r line; do
    [[ $line =~ \]\ \[([0-9]+)/([0-9]+)\] ]] || continue
    percent=$((100 * BASH_REMATCH[1] / BASH_REMATCH[2]))
    if ((percent >= shown + 5)); then
      shown=$percent
      say "compiled $percent% of Skia"
    fi
  done
}
