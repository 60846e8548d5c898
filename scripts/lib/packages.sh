# shellcheck shell=bash disable=SC2034
# The system packages that Inkfield needs, and how to install them. Sourced by scripts/setup.

BUILD_PACKAGES=(
  build-essential ca-certificates cmake curl pkg-config
  libsdl2-dev libssl-dev libfontconfig-dev libfreetype-dev libgl-dev libegl-dev
  libgl1-mesa-dri libglx-mesa0 libegl-mesa0
  fonts-comic-neue fonts-dejavu-core fonts-inter fonts-liberation fonts-noto-color-emoji fonts-wqy-microhei
)
APPIMAGE_PACKAGES=(libsquashfuse-dev liblz4-dev liblzma-dev liblzo2-dev libzstd-dev patchelf squashfs-tools)
TEST_PACKAGES=(
  xserver-xorg-core xserver-xorg-video-dummy openbox xclip dbus-daemon shellcheck
  xournalpp poppler-utils poppler-data qpdf librsvg2-bin ffmpeg bindfs fuse3
  espeak-ng chromium chromium-driver redis-server zbar-tools
  sway libwlroots-dev grim wl-clipboard at-spi2-core x11-xkb-utils cppcheck
  "${APPIMAGE_PACKAGES[@]}"
)
# A Skia built here links to these, where upstream's carries its own copies.
SKIA_LIBRARY_PACKAGES=(libharfbuzz-dev libicu-dev libjpeg-dev libpng-dev libexpat1-dev zlib1g-dev)
SKIA_TOOL_PACKAGES=(generate-ninja ninja-build clang-19 libclang-19-dev xz-utils)

is_debian() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "there is no sudo here; run this as root: $*"
  fi
}

install_packages() {
  local installed package missing=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing with apt: ${missing[*]}"
  # Finishes whatever an interrupted run left unpacked, which apt would refuse to work past.
  as_root env DEBIAN_FRONTEND=noninteractive dpkg --configure --pending
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

check_other_system() {
  # On Windows, SDL2 is built along with the program.
  [[ ${OS:-} == Windows_NT ]] && command -v cmake >/dev/null && return
  pkg-config --exists sdl2 2>/dev/null && command -v curl >/dev/null && return
  fail "this is not Debian, so install these with your package manager and run this again:
  a C++ compiler, CMake, curl, pkg-config, and the development files of SDL2
  on Linux also: those of OpenSSL, fontconfig, FreeType, OpenGL and EGL; Mesa's drivers; a sans-serif font
  for the tests: Xorg with its dummy video driver, openbox, xclip, dbus-daemon, Xournal++, Poppler, qpdf, bindfs,
    ffmpeg, espeak-ng, Chromium with its driver, Redis, ZBar, sway 1.7 with the headers of wlroots, grim,
    wl-clipboard, at-spi2-core, cppcheck and shellcheck"
}

# Installs what a folder's package-lock.json lists, unless that has been done since the list last changed.
install_node_packages() {
  if ! command -v npm >/dev/null; then
    is_debian || fail "Node.js 20 or later, with npm, is needed: see https://nodejs.org"
    install_packages npm
  fi
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
  say "installing the npm packages of ${1##*/}/"
  npm --prefix "$1" ci --ignore-scripts >&2
  cp "$1/package-lock.json" "$1/node_modules/.installed"
}
