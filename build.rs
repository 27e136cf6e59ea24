//! Lets binaries and tests find libtorch at run time with no variable set.
//!
//! Link arguments do not propagate, so each package that links tch has this script.

use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let Some(lib) = env::var_os("DEP_TCH_LIBTORCH_LIB").and_then(|dir| fs::canonicalize(dir).ok()) else {
        return;
    };
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", lib.display());
    if lib.join("libtorch_cuda.so").exists() {
        // No symbol of it is named directly, so the linker would drop it silently.
        println!("cargo::rustc-link-arg=-Wl,--no-as-needed");
        println!("cargo::rustc-link-arg=-ltorch_cuda");
    }
}
