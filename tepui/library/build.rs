fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Loaders close their vendors, but worker threads and fork hooks go on running this code.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    // The loaders export the same names, and must not get the library's own uses of them.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-Bsymbolic");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libtepui.so");
}
