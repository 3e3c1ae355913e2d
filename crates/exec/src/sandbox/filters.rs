//! The seccomp filters, for what Landlock cannot refuse.

use std::collections::BTreeMap;

use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Network;

/// Refuses typing into the terminal, where the user's own shell would run it outside the fences.
pub fn typing_filter() -> Result<BpfProgram, BackendError> {
    const REQUESTS: [u64; 2] = [0x5412, 0x541C]; // TIOCSTI and TIOCLINUX
    let rule = |request| {
        SeccompRule::new(vec![SeccompCondition::new(1, SeccompCmpArgLen::Dword, Eq, request)?])
    };
    let refused = BTreeMap::from([(
        libc::SYS_ioctl,
        REQUESTS.map(rule).into_iter().collect::<Result<_, _>>()?,
    )]);
    refusing(refused, libc::EPERM)
}

/// Refuses every socket but Unix ones and, where a port is open, plain TCP.
pub fn socket_filter(network: Network) -> Result<BpfProgram, BackendError> {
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
    refusing(refused, libc::EACCES)
}

/// Fails these calls with `error`, and allows all others.
fn refusing(
    calls: BTreeMap<i64, Vec<SeccompRule>>,
    error: i32,
) -> Result<BpfProgram, BackendError> {
    let refusal = SeccompAction::Errno(error.cast_unsigned());
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(calls, SeccompAction::Allow, refusal, architecture)?.try_into()
}
