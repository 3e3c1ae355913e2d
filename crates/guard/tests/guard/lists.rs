use gatewright_rules::Outcome::*;

use crate::Project;

fn strings(entries: &[&str]) -> Vec<String> {
    entries.iter().map(|entry| entry.to_string()).collect()
}

#[test]
fn the_allow_list_applies_to_each_parsed_command() {
    Project::with(|options| {
        options.allowed = vec![strings(&["echo", "git", "npm test", "bash", "env"])]
    })
    .expect([
        ("echo a; /usr/bin/git status | echo && npm test -- x", Allow),
        ("echo a; ls", Deny),
        ("echo $(ls)", Deny),
        ("bash -c 'env ls'", Deny),
        ("npm install", Deny),
        ("./git status", Deny),
        ("$TOOL", Deny),
        ("echo 'unclosed", Deny),
        ("PATH=. git status", Ask),
        ("git reset --hard", Ask),
    ]);
}

#[test]
fn the_block_list_matches_commands_and_not_text() {
    Project::with(|options| {
        options.blocked = strings(&["su", "git push", "rm -rf", "mkfs*", "cd"])
    })
    .expect([
        ("echo result; echo su; git commit -m push; rm -f a", Allow),
        ("/bin/su", Deny),
        ("timeout 9 git -C server push", Deny),
        ("rm -f dist -r", Deny),
        ("mkfs.ext4 a.img", Deny),
        ("find . -exec su {} +", Deny),
        ("builtin cd src", Deny),
    ]);
}

#[test]
fn an_exception_covers_only_the_command_that_it_spells() {
    let exceptions = [
        "rm -rf docs",
        "rm -rf billing/*",
        "sudo apt-get install ...",
        "mkfs.ext4 /dev/loop0",
        "dd ...",
    ];
    Project::with(|options| options.exceptions = strings(&exceptions)).expect([
        ("rm -rf docs; rm -rf billing/*", Allow),
        ("sudo apt-get install -y jq", Allow),
        ("mkfs.ext4 /dev/loop0", Allow),
        ("rm -rf docs src", Ask),
        ("rm -rf billing/../src", Ask),
        ("rm -rf billing/$X", Ask),
        ("rm -rf docs > ~/.bashrc", Ask),
        ("sudo apt-get install $(git clean -f)", Ask),
        ("dd of=/dev/sda", Deny),
    ]);
}
