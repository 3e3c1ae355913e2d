//! What the package format denies in a session, whatever a package or an approval says.

use gatewright_executor::Subject;

use super::glob;
use super::target::{Target, kinds};

const SECRET_FILES: &[&str] = &[
    "*/.env.*",
    "*.env",
    "*/.git/config",
    "*/.git/credentials",
    "*/.gitconfig",
    "*/.npmrc",
    "*.pem",
    "*.key",
    "*/.ssh/*",
    "*/id_rsa*",
    "*/id_ed25519*",
    "*/.azure/*",
    "*/.gcloud/*",
    "*/.gnupg/*",
    "*/.docker/config.json",
    "*/.kube/config",
];
const UNREADABLE: &[&str] =
    &["*/id_ecdsa*", "*.p12", "*.pfx", "*/.aws/credentials", "*/.aws/config"];
const UNWRITABLE: &[&str] = &["*/.aws/*"];
const COMMANDS: &[&str] = &[
    "env",
    "export",
    "set",
    "printenv:*",
    "sudo *",
    "su *",
    "doas *",
    "rm -rf /",
    "rm -rf ~",
    "dd if=* of=/dev/*",
    "mkfs*",
    "wipefs*",
    "shred*",
    "nc -e*",
    "nc * -e*",
    "ncat -e*",
    "ncat * -e*",
    "netcat -e*",
    "netcat * -e*",
];
const NOT_TO_CAT: &[&str] =
    &["/etc/passwd", "/etc/shadow", "/etc/sudoers", "*/.ssh/*", "*/.aws/*", "*.pem", "*.key"];

/// Why the call is denied, if it is.
pub fn denial(target: &Target) -> Option<String> {
    let pattern = match target.subject {
        Subject::File { .. } if kinds(target.tool).contains(&"list_dir") => None,
        Subject::File { writes, named, real } => {
            let mut patterns =
                SECRET_FILES.iter().chain(if writes { UNWRITABLE } else { UNREADABLE }).copied();
            patterns.find(|pattern| {
                [named, real].iter().any(|path| glob::matches(pattern, &path.to_string_lossy()))
            })
        }
        Subject::Run { line, .. } => {
            let commands = target.commands();
            commands
                .iter()
                .find_map(|command| forbidden(command))
                .or_else(|| pipes_a_download(line, &commands))
        }
    }?;
    Some(format!("`{pattern}` is on the immutable deny list of sessions"))
}

fn forbidden(command: &str) -> Option<&'static str> {
    let listed = |list: &[&'static str], text: &str| {
        list.iter().copied().find(|pattern| glob::matches(pattern, text))
    };
    listed(COMMANDS, command).or_else(|| {
        command.strip_prefix("cat ")?.split(' ').find_map(|file| listed(NOT_TO_CAT, file))
    })
}

fn pipes_a_download(line: &str, commands: &[String]) -> Option<&'static str> {
    let starts = |command: &str, programs: &[&str]| {
        command.split(' ').next().is_some_and(|program| programs.contains(&program))
    };
    let downloads = commands.iter().any(|command| starts(command, &["curl", "wget"]));
    let pipes = line.replace("||", ";").split('|').skip(1).any(|rest| {
        let program = rest.split_whitespace().next().and_then(|word| word.rsplit('/').next());
        starts(program.unwrap_or_default(), &["sh", "bash", "dash", "zsh", "ksh", "fish"])
    });
    (downloads && pipes).then_some("curl | sh")
}
