# shellcheck shell=bash disable=SC2154
# Builds the Debian package. Sourced by scripts/package.

# SDL loads GL as it runs, and fonts are found by name, so no tool can see that these are needed.
DEPENDS="libegl1, libgl1-mesa-dri, fonts-inter, fonts-comic-neue, fonts-liberation, fonts-dejavu-core"
RECOMMENDS="fonts-noto-color-emoji, fonts-wqy-microhei | fonts-noto-cjk"

architecture=$(dpkg --print-architecture)
tree=$work/debian/inkfield
put_linux_program
"$binary" manual | gzip -9n | put usr/share/man/man1/inkfield.1.gz
"$binary" completions bash | put usr/share/bash-completion/completions/inkfield
"$binary" completions zsh | put usr/share/zsh/vendor-completions/_inkfield
"$binary" completions fish | put usr/share/fish/vendor_completions.d/inkfield.fish
notices | gzip -9n | put usr/share/doc/inkfield/third-party-notices.gz
{
  printf 'Inkfield may be used under the MIT licence below, or under the Apache License 2.0, which is in\n'
  printf '/usr/share/common-licenses/Apache-2.0. What it contains of others is in third-party-notices.gz.\n\n'
  cat LICENSE-MIT
} | put usr/share/doc/inkfield/copyright
for page in docs/*.md; do put "usr/share/doc/inkfield/${page#docs/}" <"$page"; done

mkdir "$tree/DEBIAN" && touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O debian/inkfield/usr/bin/inkfield)
put DEBIAN/control <<CONTROL
Package: inkfield
Version: $version
Architecture: $architecture
Maintainer: The Inkfield developers
Installed-Size: $(du -sk "$tree" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, $DEPENDS
Recommends: $RECOMMENDS
Suggests: ffmpeg
Section: graphics
Priority: optional
Description: whiteboard for people who teach, think and sketch
 Handwriting and diagrams on one endless board, saved as you go. It replays and
 presents lessons, and opens Excalidraw, tldraw, draw.io, Obsidian,
 Xournal++, Rnote and PDF files.
CONTROL

dpkg-deb --root-owner-group -Zgzip --build "$tree" "$out/inkfield_${version}_$architecture.deb" >&2
echo "$out/inkfield_${version}_$architecture.deb"
