fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Loaders close their vendors, but worker threads and fork hooks go on running this code.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
}
