//! kubectl and Helm. Their deploys are recognised, and nothing about what they deploy is known.

use gatewright_rules::service::{Fact, Service};

use crate::{Invocation, Reading, Tool, Unread};

pub static KUBECTL: Tool = Tool {
    name: "kubectl",
    programs: &["kubectl"],
    is_read: false,
    blind_to: &[],
    has_option: |option| option == "--force",
    deploying: |arguments| deploying(arguments, KUBECTL_DEPLOYS),
    read: |invocation| read(&KUBECTL, invocation),
};

pub static HELM: Tool = Tool {
    name: "helm",
    programs: &["helm"],
    deploying: |arguments| deploying(arguments, &["install", "upgrade", "rollback"]),
    read: |invocation| read(&HELM, invocation),
    ..KUBECTL
};

const KUBECTL_DEPLOYS: &[&str] = &[
    "apply",
    "create deploy",
    "create deployment",
    "create -f",
    "create --filename",
    "create -k",
    "create --kustomize",
    "patch",
    "replace",
    "rollout restart",
    "rollout undo",
    "run",
    "scale",
    "set",
];

/// The usual options with a value that come before the subcommand.
const VALUES: [&str; 12] = [
    "-n",
    "-s",
    "-v",
    "--as",
    "--cluster",
    "--context",
    "--kube-context",
    "--kubeconfig",
    "--namespace",
    "--server",
    "--token",
    "--user",
];

/// The options with no value that may come before the subcommand.
const SWITCHES: [&str; 6] = [
    "--debug",
    "--disable-compression",
    "--insecure-skip-tls-verify",
    "--kube-insecure-skip-tls-verify",
    "--match-server-version",
    "--warnings-as-errors",
];

fn deploying(arguments: &[String], commands: &[&str]) -> Option<String> {
    let is_harmless = |word: &String| match word.as_str() {
        "--dry-run=none" | "--dry-run=false" => false,
        word => matches!(word, "-h" | "--help" | "--local") || word.starts_with("--dry-run"),
    };
    if arguments.iter().take_while(|word| *word != "--").any(is_harmless) {
        return None;
    }
    let starts_one = |word: &str| commands.iter().any(|it| it.split(' ').next() == Some(word));
    let mut words = arguments.iter().map(String::as_str).peekable();
    let verb = loop {
        let word = words.next()?;
        if !word.starts_with('-') {
            break word;
        }
        let has_its_value = word.contains('=') || !word.starts_with("--") && word.len() > 2;
        if VALUES.contains(&word) {
            words.next();
        } else if !has_its_value && !SWITCHES.contains(&word) {
            // The tools give any other option the next word. If it is a newer switch, a deploy
            // that follows it must still be seen.
            words.next_if(|next| !next.starts_with('-') && !starts_one(next));
        }
    };
    let rest: Vec<&str> = words.filter_map(|word| word.split('=').next()).collect();
    let is_typed = |command: &&str| match command.split_once(' ') {
        Some((first, second)) => first == verb && rest.contains(&second),
        None => *command == verb,
    };
    commands.iter().any(is_typed).then(|| verb.to_owned())
}

fn read(tool: &Tool, invocation: &Invocation) -> Result<Reading, Unread> {
    let Some(command) = (tool.deploying)(invocation.arguments) else {
        return Ok(Reading::of("", Vec::new(), invocation));
    };
    let mut service = Service::new(Fact::Unknown(format!("{} gives no way to tell", tool.name)));
    service.set("deployment_target", Fact::Default("gke".to_owned()));
    Ok(Reading::of(command, vec![service], invocation))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deploys(line: &str) -> bool {
        let words: Vec<String> = line.split(' ').map(String::from).collect();
        (Tool::of(&words[0]).unwrap().deploying)(&words[1..]).is_some()
    }

    #[test]
    fn a_deploy_is_seen_behind_any_option_and_in_its_other_spellings() {
        for line in [
            "kubectl --request-timeout 30s apply -f shop.yaml",
            "kubectl -f shop.yaml apply",
            "kubectl --as ada --as-group ops scale deployment shop --replicas 3",
            "kubectl --newer-switch apply -f shop.yaml",
            "kubectl --newer-switch -n shop apply -f shop.yaml",
            "kubectl create deploy shop --image shop",
            "kubectl create --kustomize overlays/prod",
            "helm --registry-config auth.json upgrade shop ./chart",
        ] {
            assert!(deploys(line), "{line}");
        }
    }

    #[test]
    fn a_word_that_only_looks_like_a_deploy_is_none() {
        for line in [
            "kubectl -n run get pods",
            "kubectl -nshop config set current-context shop",
            "kubectl --request-timeout=30s config set current-context shop",
            "kubectl --request-timeout 30s get pods",
            "helm --debug diff upgrade shop ./chart",
        ] {
            assert!(!deploys(line), "{line}");
        }
    }
}
