//! What ordinary programs need to reach outside a project.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const SYSTEM_ROOTS: &[&str] = &[
    "/bin",
    "/etc",
    // Often a link into /run.
    "/etc/resolv.conf",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/opt",
    "/proc",
    "/sbin",
    "/snap",
    "/sys",
    "/usr",
];

/// What programs need in order to start: the system's folders, those on `search_path` (a value
/// of `PATH`), and the libraries installed beside them.
pub fn system_roots(search_path: &OsStr) -> Vec<PathBuf> {
    let mut roots: Vec<PathBuf> = SYSTEM_ROOTS.iter().map(PathBuf::from).collect();
    for folder in std::env::split_paths(search_path).filter(|folder| folder.is_absolute()) {
        let beside: &[&str] = match folder.file_name().and_then(OsStr::to_str) {
            _ if SYSTEM_ROOTS.iter().any(|root| folder.starts_with(root)) => continue,
            Some("bin") => &["lib", "lib64", "libexec", "pyvenv.cfg"],
            // Version managers such as pyenv, rbenv and asdf.
            Some("shims") => &["installs", "libexec", "plugins", "pyenv.d", "version", "versions"],
            _ => &[],
        };
        let prefix = folder.parent().unwrap_or(Path::new("/"));
        roots.extend(beside.iter().map(|name| prefix.join(name)));
        roots.push(folder);
    }
    roots
}

/// What a command needs for shared memory and for terminals of its own.
pub const SHARED_DEVICES: [&str; 3] = ["/dev/shm", "/dev/ptmx", "/dev/pts"];

/// The interpreter and the libraries that a virtual environment was made from. Whoever can write
/// the environment chooses the path, so it must really hold a Python.
pub fn python_roots(environment: &Path) -> Vec<PathBuf> {
    let find = || {
        let file = Some(environment.join("pyvenv.cfg")).filter(|file| file.is_file())?;
        let settings = std::fs::read_to_string(file).ok()?;
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        let (_, home) = pairs.find(|(key, _)| key.trim() == "home")?;
        let program = Path::new(home.trim()).join("python3").canonicalize().ok()?;
        let prefix = program.parent()?.parent()?;
        // A link here could lead anywhere.
        let roots = ["bin", "include", "lib"].map(|name| prefix.join(name)).into_iter();
        let mut libraries = prefix.join("lib").read_dir().ok()?.flatten();
        let is_python = libraries.any(|library| library.path().join("os.py").is_file());
        is_python.then(|| roots.filter(|root| !root.is_symlink()).collect())
    };
    find().unwrap_or_default()
}
