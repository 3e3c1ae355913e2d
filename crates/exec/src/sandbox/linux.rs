//! Landlock for files and ports, seccomp for kinds of socket.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, LandlockStatus, NetPort, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use seccompiler::BpfProgram;

use super::filters::{socket_filter, typing_filter};
use super::mounts::Mounts;
use super::{Confinement, Fences, Network, Reads, Sandbox};

/// The newest rights that are asked for. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V9;
const DEVICES: [&str; 5] = ["/dev/full", "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"];

pub fn probe() -> Confinement {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    Confinement {
        files: strict.handle_access(AccessFs::from_all(ABI::V1)).is_ok(),
        network: rustix::thread::secure_computing_mode().is_ok()
            && socket_filter(Network::Off).is_ok(),
    }
}

pub fn restrict_this_thread(sandbox: &Sandbox) -> io::Result<Confinement> {
    Restrictions::prepare(sandbox)?.enforce()
}

/// A sandbox made ready, so that enforcing it takes only system calls.
struct Restrictions {
    rules: RulesetCreated,
    filter: Option<BpfProgram>,
    network: Network,
    is_open: bool,
}

impl Restrictions {
    fn prepare(sandbox: &Sandbox) -> io::Result<Self> {
        let network = sandbox.network;
        Ok(Self {
            rules: paths_and_ports(sandbox).map_err(io::Error::other)?,
            filter: (network != Network::On).then(|| socket_filter(network).ok()).flatten(),
            network,
            is_open: sandbox.write.iter().any(|root| root.as_os_str() == "/"),
        })
    }

    fn enforce(self) -> io::Result<Confinement> {
        let abi = match self.rules.restrict_self().map_err(io::Error::other)?.landlock {
            LandlockStatus::Available { effective_abi, .. } => effective_abi,
            _ => ABI::Unsupported,
        };
        let is_filtered =
            self.filter.is_some_and(|filter| seccompiler::apply_filter(&filter).is_ok());
        Ok(Confinement {
            files: abi >= ABI::V1 && !self.is_open,
            network: is_filtered && (self.network == Network::Off || abi >= ABI::V4),
        })
    }
}

/// Tries it once, in a child that ends before it would start a program.
pub fn can_fence() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    const WORKED: i32 = libc::ECANCELED;
    *ANSWER.get_or_init(|| {
        let trial = Fences { read_only: vec!["/dev/null".into()], ..Fences::default() };
        let Ok(mounts) = Mounts::prepare(&trial) else { return false };
        let mut command = Command::new("/");
        before_start(command.current_dir("/"), move || {
            mounts.put_up().and(Err(io::Error::from_raw_os_error(WORKED)))
        });
        command.status().is_err_and(|error| error.raw_os_error() == Some(WORKED))
    })
}

pub fn enclose(
    fences: &Fences,
    command: &mut Command,
    sandbox: Option<&Sandbox>,
) -> io::Result<Confinement> {
    let mounts = Mounts::prepare(fences)?;
    let typing = typing_filter().map_err(io::Error::other)?;
    let mut restrictions = sandbox.map(Restrictions::prepare).transpose()?;
    let system = probe();
    let promised = restrictions.as_ref().map(|own| Confinement {
        files: system.files && !own.is_open,
        network: system.network && own.filter.is_some(),
    });
    before_start(command, move || {
        mounts.put_up()?;
        seccompiler::apply_filter(&typing)
            .map_err(|_| io::Error::from_raw_os_error(libc::EPERM))?;
        // The child cannot report what it enforced, so it starts only if that is what was promised.
        let enforced = restrictions.take().map(Restrictions::enforce).transpose()?;
        if enforced == promised { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ENOTSUP)) }
    });
    Ok(promised.unwrap_or(Confinement::NONE))
}

fn before_start(
    command: &mut Command,
    work: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) {
    #[expect(
        unsafe_code,
        reason = "a user namespace can only be entered by a process of one thread"
    )]
    // SAFETY: the work makes system calls on what was prepared, and takes no lock of this program's.
    unsafe {
        command.pre_exec(work);
    }
}

fn paths_and_ports(sandbox: &Sandbox) -> Result<RulesetCreated, RulesetError> {
    let read = AccessFs::from_read(RIGHTS);
    // A device node made inside a root would open the disk behind it.
    let write = AccessFs::from_all(RIGHTS) & !(AccessFs::MakeBlock | AccessFs::MakeChar);

    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(RIGHTS))?;
    if sandbox.network != Network::On {
        ruleset =
            ruleset.handle_access(AccessNet::from_all(RIGHTS))?.scope(Scope::AbstractUnixSocket)?;
    }
    let mut rules = ruleset
        .create()?
        .add_rules(path_beneath_rules(DEVICES, write))?
        .add_rules(path_beneath_rules(&sandbox.write, write))?;
    rules = match &sandbox.read {
        Reads::Everything => rules.add_rules(path_beneath_rules(["/"], read))?,
        Reads::Only(roots) => rules.add_rules(path_beneath_rules(roots, read))?,
    };
    if let Network::TcpPort(port) = sandbox.network {
        rules = rules.add_rule(NetPort::new(port, AccessNet::ConnectTcp))?;
    }
    Ok(rules)
}
