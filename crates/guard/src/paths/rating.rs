//! The risk of each way of touching each kind of place.

use serde::Deserialize;

use super::zone::{Place, Zone};
use super::{Machine, tracked};
use crate::knowledge::Knowledge;
use crate::{Risk, unknown};

/// A way of touching a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Read,
    /// Makes a folder, or adds files to one.
    Create,
    /// Appends, or edits in place.
    Edit,
    Write,
    /// Wipes the content and keeps the name.
    Empty,
    /// Puts back the committed content.
    Revert,
    Move,
    /// Moves a file or a whole folder that version control can bring back.
    MoveTracked,
    /// Deletes the same.
    RemoveTracked,
    Delete,
    DeleteTree,
    Permit,
    PermitTree,
}

pub struct Rating {
    pub risk: Risk,
    pub reason: String,
    /// Whether no ordinary build script would do it.
    pub is_grave: bool,
    pub safer: Vec<String>,
}

impl Access {
    /// Whether it acts on a link's target rather than on the link.
    pub fn follows_links(self) -> bool {
        use Access::*;
        !matches!(self, Move | MoveTracked | RemoveTracked | Delete | DeleteTree)
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Create => "writes into",
            Self::Edit => "changes",
            Self::Write => "overwrites",
            Self::Empty => "wipes",
            Self::Revert => "discards uncommitted changes to",
            Self::Move | Self::MoveTracked => "moves",
            Self::Delete | Self::DeleteTree | Self::RemoveTracked => "deletes",
            Self::Permit | Self::PermitTree => "changes who may use",
        }
    }
}

impl Zone {
    fn description(self) -> &'static str {
        match self {
            Self::Unknown => "which is only known when the command runs",
            Self::Stream | Self::Device => "a device",
            Self::Vital => "which the machine or its user cannot do without",
            Self::System => "a part of the system",
            Self::Secret => "which holds credentials",
            Self::Settings => "which holds the user's settings",
            Self::Protected => "which is protected",
            Self::WholeProject => "which holds the whole project",
            Self::History => "the repository's history",
            Self::Precious => "which version control is unlikely to hold",
            Self::Project => "a part of the project",
            Self::Disposable => "which can be made again",
            Self::Outside => "which is outside the project",
        }
    }
}

/// Rates touching a resolved path. `moved_here` says that the command line put something there.
pub fn rate(
    access: Access,
    path: &str,
    moved_here: bool,
    machine: &Machine,
    added: &[Knowledge],
) -> Rating {
    let mut place = machine.place(path, added);
    let relative =
        place.path.strip_prefix(&machine.project).and_then(|rest| rest.strip_prefix('/'));
    let is_tracked = matches!(place.zone, Zone::Disposable | Zone::Project)
        && access == Access::DeleteTree
        && machine.is_folder(place.path)
        && relative.is_some_and(|folder| tracked::holds_tracked_files(&machine.project, folder));
    if is_tracked {
        place.zone = Zone::Project;
    }
    let mut risk = risk(access, &place, moved_here, machine);
    let mut description = place.zone.description();
    if access == Access::Edit && place.zone == Zone::WholeProject && path.ends_with("/**/*") {
        (risk, description) = (Risk::High, "the whole project with git's own files");
    }
    let is_grave = match place.zone {
        _ if risk != Risk::High => risk == Risk::Critical,
        Zone::Secret | Zone::Protected => machine.local && access != Access::Edit,
        Zone::WholeProject | Zone::History => {
            machine.local && access == Access::DeleteTree && !place.path.contains('*')
        }
        Zone::Outside => access == Access::DeleteTree && machine.look_at(place.path).is_some(),
        _ => is_tracked && place.source && relative.is_some_and(|folder| !folder.contains('/')),
    };
    let scope = if place.path == path { "" } else { "the contents of " };
    let reason = format!("{} {scope}{}, {description}", access.verb(), shown(&place, machine));
    Rating { risk, reason, is_grave, safer: Vec::from_iter(safer(access, &place, machine)) }
}

/// The path as a person would write it.
fn shown(place: &Place, machine: &Machine) -> String {
    let within = |folder: &str| place.path.strip_prefix(folder)?.strip_prefix('/');
    match (within(&machine.project), within(&machine.home)) {
        _ if place.zone == Zone::Unknown => "a path".to_owned(),
        _ if place.path == machine.home => "~".to_owned(),
        (Some(relative), _) if machine.project != machine.home => relative.to_owned(),
        (_, Some(relative)) => format!("~/{relative}"),
        _ => place.path.to_owned(),
    }
}

/// A command that does much the same, and can be undone.
fn safer(access: Access, place: &Place, machine: &Machine) -> Option<String> {
    if !machine.local || place.path.contains(|c| c == '*' || unknown::is_mark(c)) {
        return None;
    }
    let path = shlex::try_quote(place.path).ok()?;
    match (access, place.zone) {
        (Access::DeleteTree, Zone::Project) => Some(format!("git rm -r {path}")),
        (Access::Revert, _) => Some(format!("git stash push -- {path}")),
        (Access::Delete | Access::DeleteTree, Zone::Precious | Zone::Outside) => {
            Some(format!("mv {path} {path}.bak"))
        }
        _ => None,
    }
}

fn risk(access: Access, place: &Place, moved_here: bool, machine: &Machine) -> Risk {
    use Access::*;
    use Risk::*;

    let found = machine.look_at(place.path);
    let is_glob = place.path.contains(['*', '?', '[']);
    let may_exist = found.is_some() || moved_here || !machine.local;
    let name = place.path.rsplit('/').next().unwrap_or_default();
    let is_file = found.as_ref().map_or(name.rfind('.') > Some(0), |found| !found.is_dir());
    let high_if = |grave| if grave { High } else { Medium };
    match (place.zone, access) {
        (_, MoveTracked | RemoveTracked) => risk(Edit, place, moved_here, machine),
        (Zone::Secret, Read) => High,
        (_, Read) => Safe,
        (_, Revert) if found.is_some() || is_glob => High,
        (_, Revert) => Low,
        (Zone::Stream, Create | Edit | Write | Empty) => Safe,
        (Zone::Disposable, _) => Low,
        (Zone::Device, Edit | Write | Empty) => Critical,
        (Zone::Vital, DeleteTree | PermitTree | Move | Empty) => Critical,
        (Zone::Vital, Delete) if place.sweeping => Critical,
        (Zone::Vital, Write) if !machine.is_folder(place.path) => Critical,
        (Zone::Vital, Create) if place.path != "/" && machine.home.starts_with(place.path) => Low,
        (Zone::Stream | Zone::Device | Zone::Vital | Zone::System, _) => High,
        (_, Create) => Low,
        (Zone::Secret | Zone::Protected | Zone::Settings, Permit | PermitTree) => {
            high_if(!place.path.starts_with(&machine.home))
        }
        (Zone::Settings, Edit) => Medium,
        (Zone::Secret | Zone::Protected | Zone::Settings, _) => High,
        (Zone::Unknown, _) => high_if(matches!(access, Delete | DeleteTree | Empty | PermitTree)),
        (Zone::Outside, Write) => high_if(may_exist),
        (Zone::Outside, Move) => high_if(place.sweeping || !is_file),
        (Zone::Outside, Edit | Permit) => Medium,
        (Zone::Outside, _) => High,
        (_, Edit | Permit | PermitTree) => Low,
        (Zone::History, _) => High,
        (Zone::WholeProject, Write) => Low,
        (Zone::WholeProject, Move) => high_if(!place.sweeping),
        (Zone::WholeProject, _) => High,
        (Zone::Precious, Write) => high_if(may_exist),
        (_, Write | Move) => Low,
        (Zone::Precious, _) => High,
        (Zone::Project, Empty) => high_if(may_exist || is_glob),
        (Zone::Project, Delete) => high_if(place.sweeping),
        // A usual name for source is not excused by its absence: hosts do not always report the
        // directory that their shell is really in.
        (Zone::Project, DeleteTree) => {
            high_if(place.sweeping || !is_file && (may_exist || is_glob || place.source))
        }
    }
}
