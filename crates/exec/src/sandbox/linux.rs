//! Landlock for files and ports, seccomp for kinds of socket.

use std::collections::BTreeMap;
use std::io;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, LandlockStatus, NetPort, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::{Confinement, Network, Reads, Sandbox};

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
    let abi = restrict_paths_and_ports(sandbox).map_err(io::Error::other)?;
    let filter = || {
        socket_filter(sandbox.network)
            .is_ok_and(|filter| seccompiler::apply_filter(&filter).is_ok())
    };
    let network = match sandbox.network {
        Network::On => false,
        Network::Off => filter(),
        Network::TcpPort(_) => filter() && abi >= ABI::V4,
    };
    let is_open = sandbox.write.iter().any(|root| root.as_os_str() == "/");
    Ok(Confinement { files: abi >= ABI::V1 && !is_open, network })
}

/// Gives the version of Landlock that took effect.
fn restrict_paths_and_ports(sandbox: &Sandbox) -> Result<ABI, RulesetError> {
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
    Ok(match rules.restrict_self()?.landlock {
        LandlockStatus::Available { effective_abi, .. } => effective_abi,
        _ => ABI::Unsupported,
    })
}

/// Refuses every socket but Unix ones and, where a port is open, plain TCP.
fn socket_filter(network: Network) -> Result<BpfProgram, BackendError> {
    let argument = |index, test, value: i32| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value.cast_unsigned().into())
    };
    let not_unix = argument(0, Ne, libc::AF_UNIX)?;
    // io_uring opens sockets without the system call.
    let mut refused = BTreeMap::from([(libc::SYS_io_uring_setup, Vec::new())]);
    if network == Network::Off {
        refused.insert(libc::SYS_socket, vec![SeccompRule::new(vec![not_unix])?]);
    } else {
        let others = [
            vec![argument(0, Ne, libc::AF_INET)?, argument(0, Ne, libc::AF_INET6)?],
            // A stream is type 1, and every other type has one of the next three bits.
            vec![argument(1, MaskedEq(2), 2)?],
            vec![argument(1, MaskedEq(4), 4)?],
            vec![argument(1, MaskedEq(8), 8)?],
            vec![argument(2, Ne, 0)?, argument(2, Ne, libc::IPPROTO_TCP)?],
        ];
        let rules = others.map(|other| SeccompRule::new([vec![not_unix.clone()], other].concat()));
        refused.insert(libc::SYS_socket, rules.into_iter().collect::<Result<_, _>>()?);
        // TCP Fast Open connects without the call that Landlock checks.
        let fast_open = MaskedEq(libc::MSG_FASTOPEN.cast_unsigned().into());
        for (call, flags) in
            [(libc::SYS_sendto, 3), (libc::SYS_sendmsg, 2), (libc::SYS_sendmmsg, 3)]
        {
            let rule =
                SeccompRule::new(vec![argument(flags, fast_open.clone(), libc::MSG_FASTOPEN)?])?;
            refused.insert(call, vec![rule]);
        }
    }
    if cfg!(target_arch = "x86_64") {
        // The x32 interface reaches the same calls under other numbers.
        refused.extend(
            [libc::SYS_socket, libc::SYS_io_uring_setup].map(|call| (call | 1 << 30, Vec::new())),
        );
    }
    let refusal = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(refused, SeccompAction::Allow, refusal, architecture)?.try_into()
}
