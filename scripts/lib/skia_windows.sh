# shellcheck shell=bash disable=SC2154
# Builds Skia for MinGW, which upstream neither prebuilds nor supports. Sourced by scripts/cross, after skia.sh.
# Nothing is optimised, since this Skia is for testing under Wine. A build on Windows downloads upstream's.

MINGW=x86_64-w64-mingw32
# Clang's cpuid.h declares a function that MinGW's headers have too, and is skipped.
CLANG_FOR_MINGW=("--target=$MINGW" -D__CPUID_H)
skia_for_windows=$skia_cache/windows.tar.gz

provide_skia_for_windows() {
  [[ -f $skia_for_windows ]] && return
  say "building Skia for Windows once, into $skia_cache; this takes about 15 minutes on two cores"
  install_packages "${SKIA_LIBRARY_PACKAGES[@]}" "${SKIA_TOOL_PACKAGES[@]}"
  mkdir -p "$skia_cache/windows"
  (
    cd "$skia_cache/windows" || exit
    if [[ ! -d skia ]]; then
      fetch_skia_source
      patch_skia_for_mingw
    fi
    [[ -f prefix/lib/libicu.a ]] || compile_skia_libraries
    compile_skia_for_windows
  )
  rm -rf "$skia_cache/windows"
}

# Debian has these only as source for MinGW.
compile_skia_libraries() {
  local archive name prefix=$PWD/prefix
  apt-get -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$PWD/lists" \
    -o Dir::Cache="$PWD/cache" -o APT::Sandbox::User="$(id -un)" -qq \
    source --download-only icu harfbuzz libpng1.6 libjpeg-turbo expat >&2
  for archive in *.orig.tar.?z; do
    mkdir -p "${archive%%_*}"
    tar xf "$archive" -C "${archive%%_*}" --strip-components=1
  done
  for name in libpng1.6 libjpeg-turbo expat/expat; do
    cmake -S "$name" -B "$name/build" -G Ninja --no-warn-unused-cli --log-level=ERROR -Wno-dev \
      -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_C_COMPILER="$MINGW-gcc" -DCMAKE_BUILD_TYPE=None \
      -DCMAKE_FIND_ROOT_PATH="/usr/$MINGW" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR="$prefix/lib" \
      -DPNG_SHARED=0 -DPNG_TESTS=0 -DPNG_EXECUTABLES=0 -DENABLE_SHARED=0 -DWITH_SIMD=0 -DWITH_TURBOJPEG=0 \
      -DEXPAT_SHARED_LIBS=0 -DEXPAT_BUILD_{TOOLS,EXAMPLES,TESTS,DOCS}=0 >/dev/null
    cmake --build "$name/build" --target install >/dev/null
  done
  cp -r icu/source/common/unicode "$prefix/include/"
  archive_of libharfbuzz.a -w harfbuzz/src/harfbuzz.cc harfbuzz/src/hb-subset*.cc harfbuzz/src/graph/gsubgpos-context.cc
  # skia-safe hands ICU its data through this function, which only its own fork of Skia has.
  cat >icu/source/common/set_data.cpp <<'CPP'
#include "unicode/udata.h"
extern "C" void C_SetICU(const void* data) {
  UErrorCode status = U_ZERO_ERROR;
  udata_setCommonData(data, &status);
}
CPP
  archive_of libicu.a -DU_COMMON_IMPLEMENTATION icu/source/{common,stubdata}/*.cpp
}

# Compiles C++ files into a static library in the prefix. The arguments are its name, one flag and the files.
archive_of() {
  local objects=$PWD/objects/$1 here=$PWD
  mkdir -p "$objects"
  (cd "$objects" && printf "$here/%s\n" "${@:3}" |
    xargs -P "$(nproc)" -n 4 clang++-19 "${CLANG_FOR_MINGW[@]}" -c -femulated-tls -DU_STATIC_IMPLEMENTATION -I"$here/icu/source/common" "$2")
  "$MINGW-ar" rcs "prefix/lib/$1" "$objects"/*.o
}

# With an unknown system, Skia's build uses the flags of Unix. These make it choose the sources for Windows all the same.
patch_skia_for_mingw() {
  sed -i 's/\bis_win\b/(current_os == "mingw")/g; s#/arch:AVX2#-march=x86-64-v3#; s#/arch:AVX512#-march=x86-64-v4#' \
    skia/BUILD.gn skia/gn/skia.gni
  sed -i 's/\b__forceinline\b/__attribute__((always_inline)) inline/' skia/include/private/base/SkAttributes.h
  sed -i -E 's/__cpuid\((k\w+), abcd/__cpuid_count(\1, 0, abcd/' skia/src/core/SkCpu.cpp
  # MinGW's DirectWrite headers are older than Skia expects, and name an overload differently.
  sed -i 's/->GetGlyphImageFormats(glyph/->GetGlyphImageFormats_(glyph/' skia/src/ports/SkScalerContext_win_dw.cpp
  sed -i 's/static constexpr DWRITE_FONT_SIMULATIONS/static inline const DWRITE_FONT_SIMULATIONS/
    /<IDWriteFontSet4> fontSet4;/,/^}/c return this->SkFontMgr::onMatch(request);\n}' skia/src/ports/SkFontMgr_win_dw.cpp
  echo 'extern "C" void C_SetICU(const void* data);' >>skia/third_party/icu/SkLoadICU.h
}

compile_skia_for_windows() {
  local library out flags="-O0 -w -I$PWD/prefix/include -DU_STATIC_IMPLEMENTATION -DXML_STATIC -DNOMINMAX -DUNICODE -D_USE_MATH_DEFINES"
  flags+=" -DWUFFS_CONFIG__AVOID_CPU_ARCH"
  mkdir -p src skia-binaries
  : >src/lib.rs
  cat >Cargo.toml <<TOML
[package]
name = "skia-for-inkfield"
edition = "2024"
[workspace]
[dependencies]
skia-bindings = { version = "=$SKIA_CRATE_VERSION", features = ["gl", "svg", "textlayout", "jpeg", "pdf"] }
TOML
  mkdir -p wrappers
  for library in clang clang++; do
    # shellcheck disable=SC2016 # the wrapper expands its own arguments
    printf '#!/bin/sh\nexec %s-19 %s "$@" %s\n' "$library" "${CLANG_FOR_MINGW[*]}" "$flags" >"wrappers/$library"
    chmod +x "wrappers/$library"
  done
  # Only the crate's build script has to succeed. The crate itself fails, since it looks for ICU's data among Skia's output.
  SKIA_SOURCE_DIR=$PWD/skia SKIA_USE_SYSTEM_LIBRARIES=1 FORCE_SKIA_BUILD=1 \
    SKIA_GN_COMMAND=/usr/bin/gn SKIA_NINJA_COMMAND=/usr/bin/ninja LIBCLANG_PATH=/usr/lib/llvm-19/lib \
    SKIA_GN_ARGS="target_os=\"mingw\" ar=\"$MINGW-ar\" skia_enable_fontmgr_win_gdi=false skia_use_piex=false" \
    CLANGCC=$PWD/wrappers/clang CLANGCXX=$PWD/wrappers/clang++ CXX_x86_64_pc_windows_gnu=$PWD/wrappers/clang++ \
    cross_cargo check -vv --target x86_64-pc-windows-gnu --target-dir target 2>&1 | tee "$skia_cache/windows.log" | show_progress || true
  out=$(dirname target/x86_64-pc-windows-gnu/debug/build/skia-bindings-*/out/skia/build.ninja)
  [[ -f $out/libskia-bindings.a && -f $out/bindings.rs ]] || fail "Skia did not compile; the output is in $skia_cache/windows.log"
  for library in "$out"/lib*.a; do
    library=${library##*/lib}
    cp "$out/lib$library" "skia-binaries/${library%.a}.lib"
  done
  printf '%s\n' "open skia-binaries/skia.lib" "addlib /usr/$MINGW/lib/libz.a" "$(printf 'addlib %s\n' prefix/lib/lib{png16,jpeg,expat*,harfbuzz,icu}.a)" save end |
    "$MINGW-ar" -M
  cp "$out/bindings.rs" skia-binaries/
  cp icu/source/data/in/icudt*l.dat skia-binaries/icudtl.dat
  tar czf "$skia_for_windows.new" skia-binaries
  mv "$skia_for_windows.new" "$skia_for_windows"
}
