//! A program that is given a folder touches the files that it would really take from it.

use super::*;

#[test]
fn a_search_or_an_archive_reads_what_it_does_not_skip() {
    let project = Project::with(&about_agents("{id: x, read: [.env, secrets/]}"));
    project.write("api/deep/.env", "").write("src/a.py", "").write(".gitignore", ".env\n");
    project.expect(
        Deny,
        &[
            "grep -rn TOKEN",
            "grep -R -e TOKEN api",
            "grep -r TOKEN *",
            "rg -uu TOKEN",
            "rg --hidden --no-ignore TOKEN api",
            "rg -g '.env' TOKEN",
            "tar czf /tmp/all.tgz .",
            "tar -C api -cf /tmp/all.tar deep",
            "zip -r /tmp/all.zip .",
            "cp -r api /tmp/copy",
            "rsync -a . web:shop",
            "cat api/*/.e*",
            "find . -type f -exec cat {} +",
        ],
    );
    project.expect(
        Allow,
        &[
            "grep -r TOKEN src",
            "grep TOKEN api",
            "grep -r --include '*.py' TOKEN .",
            "grep -r --exclude-dir=deep TOKEN .",
            "rg TOKEN",
            "git log | rg -uu TOKEN",
            "rg --hidden TOKEN",
            "rg -uu -t py TOKEN",
            "rg --files -uu",
            "git grep TOKEN",
            "tar czf /tmp/all.tgz --exclude=.env .",
            "zip -r /tmp/all.zip . -x '*.env'",
        ],
    );
    project.write("secrets/key.txt", "");
    project.expect(Deny, &["rg TOKEN", "git grep TOKEN"]);
    for (line, safer) in [
        ("grep -rn TOKEN api | head", "grep -rn TOKEN --exclude=.env api | head"),
        ("rg TOKEN", "rg TOKEN '--glob=!secrets'"),
        ("git grep TOKEN", "git grep TOKEN ':!secrets'"),
        ("tar czf a.tgz .", "tar czf a.tgz --exclude=.env --exclude=secrets ."),
        ("zip -r a.zip api", "zip -r a.zip api -x api/deep/.env"),
    ] {
        assert_eq!(project.decide(line).safer.as_deref(), Some(safer));
    }
}

#[test]
fn a_formatter_may_change_the_files_of_its_kind() {
    let project = Project::with(&about_agents("{id: x, edit: [infra/, gen/]}"));
    project.write("infra/main.tf", "").write("gen/api.py", "").write("gen/api.ts", "");
    project
        .expect(Ask, &["terraform fmt -recursive", "black .", "ruff format", "npx prettier -w ."]);
    project.expect(Allow, &["terraform fmt", "black src", "gofmt -w .", "ruff format --check"]);
    assert_eq!(project.decide("ruff format").safer.unwrap(), "ruff format --extend-exclude=gen");
    project.write(".prettierignore", "gen\n").expect(Allow, &["npx prettier -w ."]);
}

#[test]
fn programs_that_write_files_are_known() {
    let project = Project::with(&about_agents("{id: x, edit: [infra/], read: [.env]}"));
    project
        .write("infra/main.tf", "")
        .write("fix.patch", "--- a/infra/main.tf\n+++ b/infra/main.tf\n");
    project.expect(
        Deny,
        &[
            "patch infra/main.tf other.diff",
            "patch -p1 < fix.patch",
            "git apply fix.patch",
            "xz infra/main.tf",
            "unzip a.zip -d infra",
            "cd infra; tar xf ../a.tar",
            "wget -P infra https://example.com/a.tf",
        ],
    );
    project.expect(Ask, &["podman run --env-file=.env alpine env", "dotenv -- env"]);
    project.expect(
        Allow,
        &["xz -c infra/main.tf", "cd infra; unzip -l ../a.zip", "patch --dry-run -p1 < fix.patch"],
    );
}

#[test]
fn a_tracked_folder_is_not_build_output() {
    for version in ["2", "4"] {
        let project = Project::named("shop");
        project.write("vendor/lib/a.c", "").write("vendor/lib/b.c", "").write("logs/.gitkeep", "");
        project.git("init -q").git("add .").git(&format!("update-index --index-version {version}"));
        project.write("dist/a.js", "").write("logs/a.log", "");
        project.expect(Ask, &["rm -rf vendor"]).expect(Allow, &["rm -rf dist logs"]);
    }
}
