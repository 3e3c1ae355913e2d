//! Finds, through `/proc`, the descendants of a child that have left its process group.

use std::fs;

use rustix::process::Pid;

struct Process {
    id: i32,
    parent: i32,
    group: i32,
    started: u64,
}

/// Follows parent links down from the group, and from orphans that carry the variable `mark`.
pub fn find(group: Pid, mark: &str) -> Vec<Pid> {
    let group = group.as_raw_pid();
    let oldest = read(group).or_else(|| read(std::process::id().cast_signed()));
    let (Some(oldest), Ok(entries)) = (oldest, fs::read_dir("/proc")) else { return Vec::new() };
    let (mut members, mut others): (Vec<_>, Vec<_>) = entries
        .filter_map(|entry| read(entry.ok()?.file_name().to_str()?.parse().ok()?))
        .filter(|process| process.started >= oldest.started)
        .partition(|process| process.group == group || carries(process.id, mark));

    let mut strays = Vec::new();
    while let Some(member) = members.pop() {
        members.extend(others.extract_if(.., |other| other.parent == member.id));
        if member.group != group {
            strays.extend(Pid::from_raw(member.id));
        }
    }
    strays
}

fn read(id: i32) -> Option<Process> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The fields follow the program's name, which may itself hold brackets and spaces.
    let fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let field = |index| fields.split_whitespace().nth(index);
    Some(Process {
        id,
        parent: field(1)?.parse().ok()?,
        group: field(2)?.parse().ok()?,
        started: field(19)?.parse().ok()?,
    })
}

fn carries(id: i32, mark: &str) -> bool {
    let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
    variables.split(|&byte| byte == 0).any(|pair| pair.strip_suffix(b"=1") == Some(mark.as_bytes()))
}
