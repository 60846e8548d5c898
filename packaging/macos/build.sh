# shellcheck shell=bash disable=SC2154
# Builds the app bundle for macOS. Sourced by scripts/package.

package=$out/Inkfield.app
tree=$package/Contents
rm -rf "$package"
put MacOS/inkfield <"$binary"
chmod +x "$tree/MacOS/inkfield"
sed "s/@VERSION@/$version/" packaging/macos/Info.plist | put Info.plist
put Resources/inkfield.icns <assets/inkfield.icns
put_documents Resources/docs --target aarch64-apple-darwin

if [[ $(uname) == Darwin ]]; then
  # The bundle carries SDL2, so that it runs without Homebrew.
  library=$(otool -L "$binary" | awk '/libSDL2/ { print $1 }')
  put "Frameworks/${library##*/}" <"$library"
  install_name_tool -change "$library" "@executable_path/../Frameworks/${library##*/}" "$tree/MacOS/inkfield"
  codesign --force --deep --sign "${SIGNING_IDENTITY:--}" "$package" >&2
else
  say "this is not macOS, so the bundle has no SDL2 and no signature"
fi
echo "$package"
