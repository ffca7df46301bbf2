//! Builds the libraries that the command carries.
//!
//! `cargo install` copies only executables, and stable Cargo cannot depend on a shared library as a
//! file. The command links none of the stack, so nothing is compiled twice.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Each package, and the file that it makes.
const LIBRARIES: [(&str, &str); 2] = [("libtepui", "libtepui.so"), ("libtepui-card", "libtepui_card.so")];

/// cargo-deb makes a package depend on whatever a file that ends in `.so` needs, which here would bring in Mesa.
const STAND_IN: &str = "libtepui_stand_in.so.0";
/// The stand-in needs these first, real or stood in for. Otherwise Tepui's functions could come before a real
/// loader's, and a program that makes a context current with the one would draw nothing with the other.
const LOADERS: [&str; 3] = ["libEGL.so.1", "libGL.so.1", "libOpenCL.so.1"];
/// Those that OpenCL's loaders give their symbols, and that programs therefore ask for.
const OPENCL_VERSIONS: [&str; 7] = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0"];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?);
    // Clippy makes no executable, and reads the libraries' source by itself.
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    let built = env::var_os("CLIPPY_ARGS").is_none().then(|| build_libraries(&out)).transpose()?;
    let mut hasher = DefaultHasher::new();
    for name in LIBRARIES.into_iter().map(|(_, name)| name).chain([STAND_IN]) {
        let library = built.as_ref().map(|folder| fs::read(folder.join(name))).transpose()?.unwrap_or_default();
        hasher.write(&library);
        fs::write(out.join(name), library)?;
    }
    println!("cargo::rustc-env=TEPUI_LIBRARY_HASH={:016x}", hasher.finish());
    Ok(())
}

/// Gives the folder in which they lie.
fn build_libraries(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let (target, profile) = (env::var("TARGET")?, env::var("PROFILE")?);
    // Above `build`, so that the work is kept when Cargo gives this script another folder.
    let profile_folder = out.ancestors().find(|folder| folder.ends_with("build")).and_then(Path::parent);
    let target_folder = profile_folder.unwrap_or(out).join("library");
    let status = Command::new(env::var_os("CARGO").ok_or("no CARGO")?)
        .args(["build", "--no-default-features", "--target", &target])
        .args(LIBRARIES.into_iter().flat_map(|(package, _)| ["--package", package]))
        .args(["--features", &env::var("CARGO_CFG_FEATURE")?])
        .args((profile == "release").then_some("--release"))
        // In the outer build's folders it would wait for that build's lock.
        .envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &target_folder)))
        .status()?;
    if !status.success() {
        return Err("the libraries did not build".into());
    }
    let folder = target_folder.join(target).join(profile);
    for (_, name) in LIBRARIES {
        watch_sources(&fs::read_to_string(folder.join(name).with_extension("d"))?, &target_folder);
    }
    link_stand_in(&folder)?;
    Ok(folder)
}

/// A library with no code, which needs `libtepui.so`. Under a loader's name it brings in Tepui's functions.
fn link_stand_in(folder: &Path) -> Result<(), Box<dyn Error>> {
    fs::write(folder.join("versions"), OPENCL_VERSIONS.map(|version| format!("OPENCL_{version} {{}};\n")).concat())?;
    let link = |file: &str, name: &str, inputs: &[String]| {
        let status = Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()))
            .args(["-shared", "-nostdlib", "-o", file, "-Wl,--version-script=versions,-rpath,$ORIGIN/.."])
            .args([&format!("-Wl,-soname,{name}"), "-Wl,--no-as-needed"])
            .args(inputs)
            .args(["-L.", "-ltepui"])
            .current_dir(folder)
            .status()?;
        if status.success() { Ok(()) } else { Err("the stand-in did not link".into()) }
    };
    // These files only give the linker the names.
    let names = LOADERS.map(|name| format!("name-of-{name}"));
    names.iter().zip(LOADERS).try_for_each(|(file, name)| link(file, name, &[]))?;
    link(STAND_IN, STAND_IN, &names)
}

/// `rule` is Cargo's Makefile rule for the library, which lists no manifests.
fn watch_sources(rule: &str, generated: &Path) {
    let watch = |path: &Path| println!("cargo::rerun-if-changed={}", path.display());
    let sources = rule.split_once(": ").map_or("", |(_, sources)| sources).trim().replace("\\ ", "\0");
    for source in sources.split(' ').map(|source| PathBuf::from(source.replace('\0', " "))) {
        if !source.starts_with(generated) {
            watch(&source);
            let manifests =
                source.ancestors().flat_map(|folder| ["Cargo.toml", "Cargo.lock"].map(|name| folder.join(name)));
            manifests.filter(|manifest| manifest.exists()).for_each(|manifest| watch(&manifest));
        }
    }
}
