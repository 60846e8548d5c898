#!/usr/bin/env bash
# Wraps rustc for `scripts/cross macos`. Where Skia's build for macOS cannot be downloaded, skia-safe gets the bindings for
# Linux. It is then checked without Metal, which Inkfield does not call, and with declarations of the little else that they lack.
set -euo pipefail
arguments=("$@")
if [[ ${CARGO_CRATE_NAME:-} == skia_bindings ]] && ! grep -q C_GrGLInterfaces_MakeMac "$OUT_DIR/skia/bindings.rs"; then
  cat >>"$OUT_DIR/skia/bindings.rs" <<'RUST'
#[repr(i32)]
pub enum SkShapers_CT_LineBreakMode { Default }
unsafe extern "C" {
    pub fn C_GrGLInterfaces_MakeMac() -> *const GrGLInterface;
    pub fn C_SkShaper_MakeCoreText(mode: SkShapers_CT_LineBreakMode) -> *mut SkShaper;
}
RUST
elif [[ ${CARGO_CRATE_NAME:-} == skia_safe ]]; then
  arguments=("${@/#'feature="metal"'/'feature="gl"'}")
fi
exec "${arguments[@]}"
