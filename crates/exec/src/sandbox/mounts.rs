//! Fences as mounts, in a namespace that only the child and its descendants see.
//!
//! Landlock can only add rights to a folder, so it cannot take one file out of it. This runs
//! between `fork` and `exec`: everything is prepared beforehand, and only system calls remain.

use std::ffi::{CStr, CString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind_recursive, mount_change};
use rustix::thread::{self, CapabilitySet, UnshareFlags};

use super::Fences;

/// With any of these, root could take a mount away or go round it.
const POWERS: [CapabilitySet; 6] = [
    CapabilitySet::SYS_ADMIN,
    CapabilitySet::SYS_PTRACE,
    CapabilitySet::DAC_READ_SEARCH,
    CapabilitySet::SYS_MODULE,
    CapabilitySet::SYS_RAWIO,
    CapabilitySet::MKNOD,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Pinned,
    ReadOnly,
    HiddenFile,
    HiddenFolder,
}

impl Kind {
    /// Whether a fence of this kind on a folder leaves nothing to do for one inside it.
    fn covers(self, inner: Self) -> bool {
        match self {
            Self::Pinned => false,
            Self::ReadOnly | Self::HiddenFile => inner == Self::ReadOnly,
            Self::HiddenFolder => true,
        }
    }
}

pub struct Mounts {
    /// A folder comes before what is in it.
    all: Vec<(CString, Kind)>,
    /// The lines that map this user and group to themselves.
    user: String,
    group: String,
}

impl Mounts {
    pub fn prepare(fences: &Fences) -> io::Result<Self> {
        let hidden =
            |path: &PathBuf| if path.is_dir() { Kind::HiddenFolder } else { Kind::HiddenFile };
        let mut all: Vec<_> = fences.unreadable.iter().map(|path| (path, hidden(path))).collect();
        all.extend(fences.read_only.iter().map(|path| (path, Kind::ReadOnly)));
        all.extend(fences.pinned.iter().map(|path| (path, Kind::Pinned)));
        // Of two fences on one path the stricter comes first, and is the one that is kept.
        all.sort_by_key(|&(path, kind)| (path, std::cmp::Reverse(kind)));
        all.dedup_by(|(path, kind), (kept, kept_kind)| {
            path == kept || path.starts_with(kept) && kept_kind.covers(*kind)
        });
        let named =
            |(path, kind): (&PathBuf, _)| Ok((CString::new(path.as_os_str().as_bytes())?, kind));
        let (user, group) =
            (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
        Ok(Self {
            all: all.into_iter().map(named).collect::<io::Result<_>>()?,
            user: format!("{user} {user} 1"),
            group: format!("{group} {group} 1"),
        })
    }

    pub fn put_up(&self) -> io::Result<()> {
        let mut buffer = [0_u8; 4096];
        #[expect(unsafe_code, reason = "the safe wrapper allocates")]
        // SAFETY: the length is the buffer's own.
        let is_found = !unsafe { libc::getcwd(buffer.as_mut_ptr().cast(), buffer.len()) }.is_null();
        if !is_found {
            return Err(Errno::NOENT.into());
        }
        let folder = CStr::from_bytes_until_nul(&buffer).or(Err(Errno::NOENT))?;

        self.enter_namespace()?;
        for (path, kind) in &self.all {
            match fence(path, *kind) {
                // What this user cannot reach needs no fence.
                Ok(()) | Err(Errno::NOENT | Errno::ACCESS) => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        // The working directory would still lead to what lies under the new mounts.
        rustix::process::chdir(folder)?;

        let mut own = thread::capabilities(None)?;
        for power in POWERS {
            thread::remove_capability_from_bounding_set(power)?;
            for set in [&mut own.effective, &mut own.permitted, &mut own.inheritable] {
                set.remove(power);
            }
        }
        Ok(thread::set_capabilities(None, own)?)
    }

    /// Root needs no user namespace, in which it would lose its rights over other users' files.
    fn enter_namespace(&self) -> Result<(), Errno> {
        #[expect(unsafe_code, reason = "only unsharing file descriptors is unsafe")]
        // SAFETY: no caller passes `UnshareFlags::FILES`.
        let unshare = |flags| unsafe { thread::unshare_unsafe(flags) };
        if unshare(UnshareFlags::NEWNS).is_err() {
            unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNS)?;
            for (file, line) in [
                (c"/proc/self/setgroups", "deny"),
                (c"/proc/self/uid_map", &self.user),
                (c"/proc/self/gid_map", &self.group),
            ] {
                let file = rustix::fs::open(file, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
                rustix::io::write(file, line.as_bytes())?;
            }
        }
        mount_change(c"/", MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC)
    }
}

fn fence(path: &CStr, kind: Kind) -> Result<(), Errno> {
    match kind {
        Kind::Pinned => mount_bind_recursive(path, path),
        Kind::ReadOnly => {
            mount_bind_recursive(path, path)?;
            restrict(path, libc::MOUNT_ATTR_RDONLY)
        }
        // Not even root can open a device where devices are turned off.
        Kind::HiddenFile => {
            mount_bind_recursive(c"/dev/null", path)?;
            restrict(path, libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NODEV)
        }
        Kind::HiddenFolder => mount(c"tmpfs", path, c"tmpfs", MountFlags::RDONLY, c"mode=0"),
    }
}

/// Unlike remounting, this reaches the mounts below and leaves their other flags as they are.
fn restrict(path: &CStr, flags: u64) -> Result<(), Errno> {
    let change = libc::mount_attr { attr_set: flags, attr_clr: 0, propagation: 0, userns_fd: 0 };
    #[expect(unsafe_code, reason = "no crate in use wraps mount_setattr")]
    // SAFETY: both pointers outlive the call, and the size is that of what the second points to.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const change,
            size_of_val(&change),
        )
    };
    if result == 0 {
        Ok(())
    } else {
        Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::INVAL))
    }
}
