//! Links the executable at a fixed address, as Go does. Otherwise each start relocates some 75,000
//! pointers, and a hook starts before every tool call. Libraries, the heap and the stack stay randomised.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
