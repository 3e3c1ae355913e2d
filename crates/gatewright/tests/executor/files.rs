use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use gatewright_testkit::Ran;
use serde_json::json;

use crate::{assert_error, output, scratch, tool};

#[test]
fn reads_take_either_end_and_say_when_they_cut() {
    let scratch = scratch();
    scratch.write("f", "één\ntwo\nthree€\n");
    for (mut input, content, truncated) in [
        (json!({}), "één\ntwo\nthree€\n", false),
        (json!({"lines": 2, "maxBytes": 1}), "één\ntwo", true),
        (json!({"lines": 3}), "één\ntwo\nthree€\n", false),
        (json!({"lines": 2, "fromEnd": true}), "two\nthree€\n", true),
        (json!({"lines": 3, "fromEnd": true}), "één\ntwo\nthree€\n", false),
        (json!({"maxBytes": 3}), "é", true),
        (json!({"maxBytes": 3, "fromEnd": true}), "\n", true),
    ] {
        input["path"] = "f".into();
        let expected = json!({"path": scratch.path("f"), "content": content, "size": 19, "truncated": truncated, "encoding": "utf-8"});
        assert_eq!(output(&scratch, "file_read", input), expected);
    }
}

#[test]
fn a_huge_file_is_never_read_whole() {
    let scratch = scratch();
    let file = fs::File::create(scratch.path("log")).unwrap();
    std::os::unix::fs::FileExt::write_all_at(&file, b"\nlast\n", 64 << 30).unwrap();
    let tail = output(&scratch, "file_read", json!({"path": "log", "lines": 1, "fromEnd": true}));
    assert_eq!(tail["content"], "last\n");
    let head = output(&scratch, "file_read", json!({"path": "log"}));
    assert!(head["truncated"] == true && head["content"].as_str().unwrap().len() == 1 << 20);
}

#[test]
fn encodings_go_both_ways_and_a_wrong_one_is_pointed_out() {
    let scratch = scratch();
    for (encoding, content) in
        [("latin1", "é "), ("utf16le", "\u{20e9}"), ("base64", "6SA="), ("hex", "e920")]
    {
        output(
            &scratch,
            "file_write",
            json!({"path": "f", "content": content, "encoding": encoding}),
        );
        assert_eq!(fs::read(scratch.path("f")).unwrap(), b"\xe9 ");
        assert_eq!(
            output(&scratch, "file_read", json!({"path": "f", "encoding": encoding}))["content"],
            content
        );
    }
    assert!(output(&scratch, "file_read", json!({"path": "f"}))["warning"].is_string());
}

#[test]
fn a_write_replaces_the_file_whole_and_keeps_its_mode() {
    let scratch = scratch();
    let path = scratch.path("a/b/run");
    let written = output(&scratch, "file_write", json!({"path": "a/b/run", "content": "é"}));
    assert_eq!(
        written,
        json!({"path": path, "bytesWritten": 2, "created": true, "appended": false})
    );

    fs::set_permissions(&path, fs::Permissions::from_mode(0o750)).unwrap();
    let reader = fs::File::open(&path).unwrap();
    output(&scratch, "file_write", json!({"path": path, "content": "new"}));
    let appended =
        output(&scratch, "file_write", json!({"path": path, "content": "er", "append": true}));
    assert!(appended["created"] == false && appended["appended"] == true);
    assert_eq!(
        (std::io::read_to_string(reader).unwrap(), scratch.read("a/b/run")),
        ("é".into(), "newer".into())
    );
    assert_eq!(fs::metadata(&path).unwrap().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(scratch.path("a/b")).unwrap().count(), 1);
}

#[test]
fn the_wrong_kind_of_file_is_refused_with_the_remedy() {
    let scratch = scratch();
    scratch.write("a.PDF", "").write("locked", "kept");
    Ran::of(scratch.program("sh").args(["-c", "mkfifo pipe; chmod 444 locked; ln -s loop loop"]))
        .exits(0);
    for (name, input, text) in [
        ("file_read", json!({"path": "."}), "use list_directory"),
        ("file_read", json!({"path": "a.PDF"}), "use read_document"),
        ("file_read", json!({"path": "pipe"}), "not a regular file"),
        ("file_read", json!({"path": "gone"}), "No such file"),
        ("file_read", json!({"path": "loop"}), "symbolic links"),
        ("file_write", json!({"path": "a.PDF", "content": ""}), "use create_pdf"),
        ("file_write", json!({"path": "pipe", "content": ""}), "not a regular file"),
        ("file_write", json!({"path": "locked", "content": ""}), "read-only"),
        (
            "file_write",
            json!({"path": "x/y", "content": "", "createDirs": false}),
            "set createDirs",
        ),
        ("file_write", json!({"path": "x", "content": "é", "encoding": "hex"}), "does not fit"),
        ("read_document", json!({"path": "locked"}), "use file_read"),
        ("read_document", json!({"path": "a.PDF"}), "damaged"),
    ] {
        assert_error(tool(&scratch, &[], name, input), text);
    }
}

#[test]
fn a_table_comes_as_markdown_and_as_cells() {
    let scratch = scratch();
    let input = json!({"path": "data", "format": "csv", "maxRows": 1});
    let read = output(scratch.write("data", "a,b\n1,x\n2,y\n"), "read_document", input);
    let sheet = json!({"name": "CSV", "headers": ["a", "b"], "rows": [[1, "x"]], "rowCount": 2, "truncated": true});
    let content = "## Sheet: CSV (showing 1 of 2 rows)\n| a | b |\n| --- | --- |\n| 1 | x |";
    assert_eq!(
        read,
        json!({
            "path": scratch.path("data"), "format": "csv", "size": 12, "content": content, "truncated": true,
            "structured": {"sheets": [sheet]},
        })
    );
}

#[test]
fn a_file_tool_is_no_way_round_the_guard() {
    let scratch = scratch();
    fs::create_dir(scratch.home().join(".ssh")).unwrap();
    fs::write(scratch.home().join(".ssh/id_rsa"), "not a key").unwrap();
    let key = json!({"path": "~/.ssh/id_rsa"});
    assert_error(tool(&scratch, &[], "file_read", key.clone()), "credentials");
    assert_eq!(tool(&scratch, &["--yes"], "file_read", key)["output"]["content"], "not a key");
    let write = |path| {
        tool(&scratch, &["--allow", "echo"], "file_write", json!({"path": path, "content": ""}))
    };
    assert_error(write("~/.ssh/id_rsa"), "approval is needed");
    for path in [".env", "../beside", "../beside", "it's $(odd) *"] {
        assert_eq!(write(path)["success"], true, "{path}");
    }
    assert_error(write(".env"), "approval is needed");
}

#[test]
fn a_file_tool_and_a_calls_own_folder_get_no_further_than_the_shell() {
    let scratch = scratch();
    let kept = scratch.write_home("notes/kept.txt", "mine").home().join("notes/kept.txt");
    for (name, input) in [
        ("file_write", json!({"path": kept, "content": ""})),
        ("shell_execute", json!({"command": "echo x > kept.txt", "cwd": "~/notes"})),
    ] {
        assert_error(tool(&scratch, &[], name, input), "outside the project");
    }
    output(&scratch, "file_write", json!({"path": kept, "content": "!", "append": true}));
    assert_eq!(fs::read_to_string(kept).unwrap(), "mine!");
}
