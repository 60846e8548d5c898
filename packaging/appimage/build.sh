# shellcheck shell=bash disable=SC2154
# Builds the AppImage, on Debian. Sourced by scripts/package.

install_packages "${APPIMAGE_PACKAGES[@]}"

# The graphics and sound drivers and the fonts' configuration belong to the system, and so must the libraries that load them.
FROM_SYSTEM='^(ld-linux|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|GL|GLX|EGL|GLdispatch|drm|gbm|X11|X11-xcb|xcb|wayland-(client|server)|asound|fontconfig|freetype|expat|z)\.so)'

tree=$work/AppDir
put_linux_program
put_documents usr/share/doc/inkfield
mkdir -p "$tree/usr/lib" "$tree/usr/share/fonts"
ldd "$binary" | awk '$2 == "=>" { print $1, $3 }' | while read -r name path; do
  [[ ! $name =~ $FROM_SYSTEM ]] || continue
  install -m 644 "$path" "$tree/usr/lib/$name"
  # shellcheck disable=SC2016 # the loader expands it
  patchelf --set-rpath '$ORIGIN' "$tree/usr/lib/$name"
  package=$(dpkg-query -S "*/$(basename "$(realpath "$path")")" | sed -n '1s/:.*//p')
  put "usr/share/doc/$package/copyright" <"/usr/share/doc/$package/copyright"
done
# shellcheck disable=SC2016
patchelf --set-rpath '$ORIGIN/../lib' "$tree/usr/bin/inkfield"
for package in fonts-inter fonts-comic-neue; do
  dpkg-query -L "$package" | grep -E '/(Inter|ComicNeue)-(Regular|Italic|SemiBold|Bold|BoldItalic)\.[ot]tf$' | xargs cp -t "$tree/usr/share/fonts"
  put "usr/share/doc/$package/copyright" <"/usr/share/doc/$package/copyright"
done
install -m 755 packaging/appimage/AppRun "$tree/AppRun"
put fonts.conf <packaging/appimage/fonts.conf
ln -s usr/share/applications/inkfield.desktop usr/share/icons/hicolor/scalable/apps/inkfield.svg "$tree"
ln -s inkfield.svg "$tree/.DirIcon"
mksquashfs "$tree" "$work/image" -root-owned -no-xattrs -comp zstd -Xcompression-level 9 -quiet -no-progress >&2

image_id=$(sha256sum "$work/image" | cut -c1-16)
cc -O2 -s -static -DIMAGE_ID="\"$image_id\"" packaging/appimage/runtime.c -o "$work/runtime" -lsquashfuse -lzstd -llz4 -llzma -llzo2 -lz
# These bytes of the ELF header mark an AppImage of type 2.
printf 'AI\002' | dd of="$work/runtime" bs=1 seek=8 conv=notrunc status=none
package=$out/Inkfield-$version-$(uname -m).AppImage
cat "$work/runtime" "$work/image" >"$package"
chmod +x "$package"
echo "$package"
