use std::fs;

use serde_json::json;

use crate::{call, codes, package, root, run, runtime_package, scratch, snapshot};

#[test]
fn trust_is_needed_survives_a_switch_and_goes_with_removal() {
    let scratch = scratch();
    runtime_package(&scratch, "p", "acme.a@1.0.0");
    run(&scratch, "install p --yes").exits(1).says("not sandboxed").says("--trust");
    for words in ["install p --trust", "disable acme.a", "enable acme.a"] {
        run(&scratch, words).exits(0);
        run(&scratch, "show acme.a").says("Trust: trusted runtime");
    }
    run(&scratch, "remove acme.a --yes").exits(0);
    assert_eq!(snapshot(&scratch.home()), []);
}

#[test]
fn a_change_to_any_file_of_a_copy_ends_its_trust() {
    let scratch = scratch();
    runtime_package(&scratch, "p", "acme.a@1.0.0");
    run(&scratch, "install p --trust").exits(0);
    fs::write(root(&scratch).join("acme.a/helper.mjs"), "// other").unwrap();
    assert_eq!(codes(&scratch), ["runtime_untrusted acme.a"]);
    call(&scratch, "coded").exits(1);
}

#[test]
fn a_link_is_trusted_by_its_path_but_not_for_code_that_came_later() {
    let scratch = scratch();
    package(&scratch, "p", "acme.a@1.0.0", "one");
    run(&scratch, "install p --link --trust").exits(0);
    runtime_package(&scratch, "p", "acme.a@1.0.0");
    assert_eq!(codes(&scratch), ["runtime_untrusted acme.a"]);
    run(&scratch, "install p --link --trust").exits(0).says("Already installed");
    scratch.write("p/main.mjs", "// edited");
    call(&scratch, "coded").exits(0);
}

#[test]
fn a_cloned_repository_brings_no_trust() {
    let scratch = scratch();
    runtime_package(&scratch, ".gatewright/extensions/acme.a", "acme.a@1.0.0");
    scratch.write(".gatewright/extensions/.state/acme.a.json", r#"{"trusted": true}"#);
    run(&scratch, "show acme.a").says("runtime not trusted");
    assert_eq!(run(&scratch, "list --json").json()["diagnostics"], json!([]));
    call(&scratch, "coded").exits(1);
    run(&scratch, "install .gatewright/extensions/acme.a --scope project --trust").exits(0);
    call(&scratch, "coded").exits(0);
}

#[test]
fn a_record_of_version_1_still_grants_trust_and_a_later_one_does_not() {
    let scratch = scratch();
    runtime_package(&scratch, "p", "acme.a@1.0.0");
    for (file, _) in snapshot(&scratch.path("p")) {
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o644);
        fs::set_permissions(scratch.path("p").join(file), mode).unwrap();
    }
    run(&scratch, "install p --trust").exits(0);
    let folder = scratch.home().join(".gatewright/trust");
    let record = folder.join(&snapshot(&folder)[0].0);
    let digest = "f1029e33271d86077e080d666964fad4dc8568a8cbcb33540bc80aa807e3be58";
    for (version, exit) in [(1, 0), (2, 1)] {
        let sample =
            json!({"version": version, "location": "acme.a", "trusted": [{"sha256": digest}]});
        fs::write(&record, sample.to_string()).unwrap();
        call(&scratch, "coded").exits(exit);
    }
}
