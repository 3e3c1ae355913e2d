use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use gatewright_exec::log::{self, Record};
use gatewright_rules::Outcome;

const VERSION_1: &str = r#"{"version":1,"time":"2026-03-02T09:30:00Z","user":"ci","source":"gate","project":"/srv/shop","command":"deploy --region us-east1","outcome":"warn","rules":[{"id":"region","outcome":"warn","message":"Deploy in Europe.","values":{"flags.region":"us-east1"},"waiver":{"until":"2026-04-01"},"overridden_by":"--force"}],"rules_digest":"ab12","risk":"high","approved":true}"#;

fn record(command: String) -> Record {
    Record::new("exec", Path::new("/srv/shop"), command, Outcome::Allow)
}

fn read(folder: &Path) -> (Vec<Record>, u64) {
    let mut reader = log::read(folder).unwrap();
    (reader.by_ref().map(Result::unwrap).collect(), reader.unreadable())
}

#[test]
fn version_1_reads_and_writes_back_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(log::FILE), format!("\u{feff}{VERSION_1}\r\n\r\n")).unwrap();
    let (records, unreadable) = read(folder.path());
    assert_eq!((serde_json::to_string(&records[0]).unwrap().as_str(), unreadable), (VERSION_1, 0));
}

#[test]
fn fifty_writers_lose_and_tear_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let home = &folder.path().join("home");
    assert_eq!(read(home), (vec![], 0));
    let command =
        |writer: usize, turn: usize| format!("{writer} {turn} {}", "x\n".repeat(turn * 500));
    std::thread::scope(|scope| {
        for writer in 0..50 {
            scope.spawn(move || {
                (0..10).for_each(|turn| log::append(home, &record(command(writer, turn))).unwrap())
            });
        }
    });
    let (records, unreadable) = read(home);
    let mut found: Vec<_> = records.into_iter().map(|record| record.command).collect();
    let mut expected: Vec<_> = (0..500).map(|number| command(number / 10, number % 10)).collect();
    found.sort();
    expected.sort();
    assert!(found == expected && unreadable == 0);
    assert!(log::chain::check(&log::files_in(home), false, &[]).unwrap().is_whole());
    assert_eq!(fs::metadata(home.join(log::FILE)).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn torn_and_newer_lines_are_counted_and_spoil_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let newer = VERSION_1.replace(r#""version":1"#, r#""version":3"#);
    fs::write(folder.path().join(log::FILE), format!("{newer}\n{}", &VERSION_1[..70])).unwrap();
    let next = record("ls".into());
    log::append(folder.path(), &next).unwrap();
    assert_eq!(read(folder.path()), (vec![next], 2));
}

#[test]
fn version_2_reads_and_its_link_holds() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/v2.decisions.jsonl");
    let records: Vec<Record> = log::Reader::of(vec![sample.clone()]).map(Result::unwrap).collect();
    assert_eq!(records[0].project_name(), "acme/shop//desk");
    assert_eq!(
        (records[0].deployments[0].project(), records[0].ended.unwrap().exit_code),
        (Some("shop-prod"), 0)
    );
    let checked = log::chain::check(std::slice::from_ref(&sample), false, &[]).unwrap();
    assert!(checked.is_whole() && checked.chained == 1);

    let folder = tempfile::tempdir().unwrap();
    let spaced = folder.path().join("spaced.jsonl");
    std::fs::write(&spaced, std::fs::read_to_string(sample).unwrap().replace("\":", "\": "))
        .unwrap();
    assert!(!log::chain::check(&[spaced], true, &[]).unwrap().is_whole());
}

#[test]
fn the_chain_runs_from_old_records_through_rotations_and_shows_each_kind_of_tampering() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(log::FILE), format!("{VERSION_1}\n")).unwrap();
    for number in 0..12 {
        log::append_rotating(folder.path(), &record(format!("step {number}")), 1200).unwrap();
    }
    let files = log::files_in(folder.path());
    let check = |files: &[_], kept: &[String]| log::chain::check(files, false, kept).unwrap();
    let whole = check(&files, &[]);
    assert!(files.len() > 2 && whole.is_whole(), "{whole:?}");
    assert_eq!((whole.chained, whole.unchained, read(folder.path()).0.len()), (12, 1, 13));
    assert!(!check(&files[1..], &[]).is_whole());
    let shuffled: Vec<_> = files.iter().rev().cloned().collect();
    assert_eq!(log::chain::check(&shuffled, true, &[]).unwrap().heads, whole.heads);

    let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let holds = |change: &dyn Fn(&mut Vec<String>), kept: &[String]| {
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        change(&mut lines);
        let copy = folder.path().join("copy");
        fs::write(&copy, format!("\u{feff}{}\r\n\r\n", lines.join("\r\n"))).unwrap();
        check(&[copy], kept).is_whole()
    };
    assert!(holds(&|_| {}, &whole.heads));
    for place in 0..13 {
        assert!(
            !holds(&|lines| lines[place] = lines[place].replacen("shop", "desk", 1), &[]),
            "{place}"
        );
        assert_eq!(holds(&|lines| drop(lines.remove(place)), &[]), place == 12);
        assert!(!holds(&|lines| drop(lines.remove(place)), &whole.heads));
        assert!(!holds(&|lines| lines.insert(place + 1, VERSION_1.replace("ab12", "cd34")), &[]));
    }
    assert!(!holds(&|lines| lines.swap(4, 5), &[]));
}

#[test]
fn collected_logs_may_share_a_file_but_may_not_lack_a_piece() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours", "theirs"].map(|name| {
        let home = folder.path().join(name);
        (0..3).for_each(|step| log::append(&home, &record(format!("{name} {step}"))).unwrap());
        let text = fs::read_to_string(home.join(log::FILE)).unwrap();
        text.split_inclusive('\n').map(str::to_owned).collect::<Vec<_>>()
    });
    let check = |lines: &[&str], are_collected| {
        let file = folder.path().join("all.jsonl");
        fs::write(&file, lines.concat()).unwrap();
        let checked = log::chain::check(&[file], are_collected, &[]).unwrap();
        (checked.heads.len(), checked.breaks.iter().map(|it| it.line).collect::<Vec<_>>())
    };
    let mixed: [&str; 5] = [&ours[0], &theirs[0], &ours[1], &ours[2], &theirs[1]];
    assert_eq!(check(&mixed, true), (2, vec![]));
    assert_eq!(check(&mixed, false), (1, vec![2, 3, 5]));
    assert_eq!(check(&[&ours[0], &theirs[0], &ours[2]], true), (3, vec![3]));
}

#[test]
fn no_caller_can_write_a_secret() {
    let folder = tempfile::tempdir().unwrap();
    let text = || "curl -uada:hunter2 example.com".to_owned();
    let rule = log::RuleRecord {
        message: text(),
        values: [("command".to_owned(), text())].into(),
        waiver: serde_json::json!({"reason": text()}).as_object().cloned(),
        ..log::RuleRecord::default()
    };
    log::append(folder.path(), &Record { rules: vec![rule], ..record(text()) }).unwrap();
    let written = fs::read_to_string(folder.path().join(log::FILE)).unwrap();
    assert_eq!(written.matches("curl -u*** example.com").count(), 4, "{written}");
}
