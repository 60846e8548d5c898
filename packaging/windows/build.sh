# shellcheck shell=bash disable=SC2154,SC2034
# Builds the portable zip for Windows, there or on Debian. Sourced by scripts/package.

tree=$work/Inkfield
put inkfield.exe <"$binary"
sed 's/$/\r/' packaging/windows/associate.cmd | put associate.cmd
put_documents docs --target x86_64-pc-windows-msvc
package=$out/Inkfield-$version-windows.zip
(cd "$work" && cmake -E tar cf "$package" --format=zip Inkfield)
echo "$package"
