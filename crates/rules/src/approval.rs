//! Approval by signature: the text that an approver signs, and whose signature counts.

use serde::Serialize;
use serde_json::json;

use crate::world::World;

/// The namespace of `ssh-keygen -Y sign -n`.
pub const NAMESPACE: &str = "gatewright";
/// Holds the signature that approves a deploy. It cannot be in the commit that it approves.
pub const VARIABLE: &str = "GATEWRIGHT_APPROVAL";
/// The value of a rule's result that names who signed.
pub const APPROVED_BY: &str = "approved_by";

/// One of a policy's `approvers`.
#[derive(Debug, PartialEq)]
pub struct Approver<'a> {
    pub name: String,
    /// The key's type, and the key.
    pub key: [&'a str; 2],
}

impl<'a> Approver<'a> {
    /// Takes a line of an allowed-signers file, or of a `.pub` file whose comment is the name.
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let is_type =
            |word: &str| ["ssh-", "ecdsa-", "sk-"].iter().any(|start| word.starts_with(start));
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [name, kind, key, ..] if is_type(kind) && key.starts_with("AAAA") => Ok(Self { name: name.to_owned(), key: [kind, key] }),
            [kind, key, ref name @ ..] if is_type(kind) && key.starts_with("AAAA") && !name.is_empty() => {
                Ok(Self { name: name.join(" "), key: [kind, key] })
            }
            _ => Err("write an approver as their email address and their public key, as in `ada@example.com ssh-ed25519 AAAA…`".to_owned()),
        }
    }

    /// Whether a git identity, an address or a login name is this person's.
    fn is(&self, who: &str) -> bool {
        let parts = |text: &str| -> Vec<String> {
            let parts = text
                .split(['<', '>', ','])
                .map(|part| part.split('@').next().unwrap_or_default().trim());
            parts.filter(|part| !part.is_empty()).map(str::to_lowercase).collect()
        };
        let theirs = parts(who);
        parts(&self.name).iter().any(|own| theirs.contains(own))
    }
}

pub(crate) fn statement(kind: &str, project: &str, content: &impl Serialize) -> String {
    format!("{}\n", json!({"version": 1, "project": project, kind: content}))
}

/// What an approver signs to let one commit be deployed to one environment.
pub fn of_deploy(project: &str, commit: &str, environment: &str) -> String {
    statement("deploy", project, &json!({"commit": commit, "environment": environment}))
}

/// A signature on one line, as waivers and variables hold it.
pub fn unwrapped(signature: &str) -> String {
    signature
        .replace("-----BEGIN SSH SIGNATURE-----", "")
        .replace("-----END SSH SIGNATURE-----", "")
        .split_whitespace()
        .collect()
}

/// The name of the approver who signed the statement. The requester's own key does not count.
pub fn signer(
    statement: &str,
    signature: &str,
    approvers: &[&str],
    requester: &str,
    world: &dyn World,
) -> Result<String, String> {
    let approvers: Vec<Approver> =
        approvers.iter().filter_map(|line| Approver::parse(line).ok()).collect();
    if approvers.is_empty() {
        return Err("the policy that asks for approval lists no `approvers`".to_owned());
    }
    let keys: Vec<String> = approvers.iter().map(|approver| approver.key.join(" ")).collect();
    let place = world.signing_key(statement, &unwrapped(signature), &keys)?;
    let signer = approvers.get(place).ok_or("its key is not an approver's")?;
    if approvers.iter().any(|other| other.key == signer.key && other.is(requester)) {
        return Err(format!("{} both asked for it and signed it", signer.name));
    }
    Ok(signer.name.clone())
}
