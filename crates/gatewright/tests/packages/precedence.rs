use crate::{call, codes, package, run, scratch, tool};

#[test]
fn a_projects_package_replaces_the_users_as_a_whole() {
    let scratch = scratch();
    package(&scratch, "old", "acme.a@1.0.0", "one");
    package(&scratch, "new", "acme.a@2.0.0", "two");
    run(&scratch, "install old").exits(0);
    run(&scratch, "install new --scope project").exits(0);
    assert_eq!(run(&scratch, "list").stdout, "acme.a  2.0.0  project  enabled  copied\n");
    call(&scratch, "two").exits(0);
    run(&scratch, "disable acme.a --scope project").exits(0);
    call(&scratch, "one").exits(1);
    scratch.write(".gatewright/extensions/acme.a/autohand.extension.json", "{}");
    call(&scratch, "one").exits(0);
}

#[test]
fn the_first_id_keeps_a_name_and_a_standalone_tool_beats_all() {
    let scratch = scratch();
    package(&scratch, "a", "acme.a@1.0.0", "shared");
    package(&scratch, "b", "acme.b@1.0.0", "shared");
    run(&scratch, "install a").exits(0);
    run(&scratch, "install b").exits(1).says("conflicts with the one in acme.a");
    for words in ["disable acme.a", "install b", "enable acme.a"] {
        run(&scratch, words).exits(0);
    }
    call(&scratch, "shared").says("acme.a@1.0.0 hi");
    assert_eq!(codes(&scratch), ["contribution_conflict acme.b"]);

    scratch.write("../home/.gatewright/tools/mine.json", tool("shared", "echo mine"));
    call(&scratch, "shared").says("mine");
    assert_eq!(codes(&scratch).len(), 2);
    run(&scratch, "validate a").exits(1).says("mine.json");
}

#[test]
fn the_users_agent_comes_before_a_packages() {
    let scratch = scratch();
    run(&scratch, "new acme.a").exits(0);
    scratch.write("../home/.gatewright/agents/acme-a-greeter.md", "Mine.");
    run(&scratch, "install acme.a").exits(1).says("conflicts");
}

#[test]
fn in_the_home_folder_there_is_only_the_users_scope() {
    let scratch = scratch();
    package(&scratch, "p", "acme.a@1.0.0", "one");
    run(&scratch, "install p").exits(0);
    run(&scratch, "list --path ../home").says("  user  ");
    run(&scratch, "remove acme.a --yes --scope project --path ../home").exits(1);
}
