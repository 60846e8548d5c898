fn main() {
    // A Skia built against system libraries needs this one too, and skia-bindings does not ask for it.
    println!("cargo:rerun-if-env-changed=SKIA_USE_SYSTEM_LIBRARIES");
    if std::env::var_os("SKIA_USE_SYSTEM_LIBRARIES").is_some() {
        println!("cargo:rustc-link-lib=harfbuzz-subset");
    }
}
