//! Each kind of rule about agents, on calls that need no real repository.

use gatewright_guard::agent_rules;
use gatewright_rules::Outcome::{self, Allow, Ask, Deny};
use gatewright_rules::agents::{AgentRule, NOT_REWRITING_HISTORY, REWRITING_HISTORY};
use gatewright_rules::format::RulesFile;
use gatewright_rules::{Policy, yaml};

fn rule(keys: &str) -> AgentRule {
    yaml::read(&format!("{{id: '', {keys}}}")).unwrap()
}

#[track_caller]
fn expect(keys: &str, cases: &[(Outcome, &[&str])]) {
    let (rule, mut wrong) = (rule(keys), String::new());
    assert_eq!(rule.fault(), None);
    for (wanted, line) in
        cases.iter().flat_map(|(it, lines)| lines.iter().map(move |line| (it, line)))
    {
        let objection = agent_rules::try_example(&rule, line);
        if objection.as_ref().map_or(Allow, |it| it.outcome) != *wanted {
            wrong += &format!("\nnot {wanted}: {line}\n    {objection:?}");
        }
    }
    assert!(wrong.is_empty(), "{keys}{wrong}");
}

#[test]
fn every_kind_gets_an_id_a_read_back_and_examples_that_survive_the_file() {
    let history = format!("run: {REWRITING_HISTORY:?}, except: {NOT_REWRITING_HISTORY:?}");
    let kinds = [
        (
            "needs: [pnpm lint, pnpm test], before: [commit]",
            "pnpm-lint-before-commit",
            "committing until `pnpm lint` and `pnpm test` have passed since the files last changed",
        ),
        (
            "needs: [make verify], before: [push, pr]",
            "make-verify-before-push",
            "pushing or opening a pull request until",
        ),
        (
            "needs: [yarn bundle], after_changing: [web/]",
            "yarn-bundle-after-web",
            "ending a turn after a change to anything under web/",
        ),
        (
            "needs: [tsc], after_changing: ['**'], except: ['*.md']",
            "tsc-after-changes",
            "not counting anything named *.md",
        ),
        (
            "needs: [db up -d], before: [npm start], once: true",
            "db-up-before-npm-start",
            "running `npm start` until `db up -d` has passed.",
        ),
        (
            "needs: ['cd web && npm test'], before: [finish]",
            "npm-test-before-finish",
            "`cd web && npm test`",
        ),
        ("push_to: [main, 'release/*']", "no-push-to-main", "pushing to `main` or `release/*`"),
        ("force_push_to: [trunk]", "no-force-push-to-trunk", "force-pushing to `trunk`"),
        ("run: [git commit], on_branch: [main]", "no-git-commit-on-main", "while on `main`"),
        ("edit: [./], on_branch: ['!main']", "no-edit-on-other-than-main", "other than `main`"),
        ("new_branch: ['*'], except: ['bot/*']", "no-branch-outside-bot", "except `bot/*`"),
        (
            "pr_into: ['*'], except: [develop]",
            "no-pr-into-outside-develop",
            "into any branch, except `develop`",
        ),
        ("level: warn, run: [git stash], except: [git stash list]", "warn-git-stash", "Warns"),
        (
            "message: {conventional: true, types: [feat, fix]}",
            "conventional-commit-message",
            "a type other than",
        ),
        (
            "message: {of: [commit, pr_title], starts_with: ['[bot]']}",
            "commit-message-prefix",
            "or pull request title",
        ),
        ("message: {max_subject: 50}", "commit-message-length", "over 50 characters"),
        ("message: {matches: '^[A-Z]+-\\d+ '}", "commit-message-wording", "does not match"),
        ("message: {trailers: [Signed-off-by]}", "signed-off-by", "lacks the trailer"),
        (
            "message: {of: [commit, pr_body, issue, tag], without: [agent_credit]}",
            "no-credit-to-agent",
            "a credit to an agent",
        ),
        (
            "read: ['.env*'], except: [.env.example]",
            "no-read-env",
            "except anything named .env.example",
        ),
        (
            "edit: [./], except: [src/]",
            "no-edit-outside-src",
            "anything in the project, except anything under src/",
        ),
        ("edit: [/], except: [./]", "no-edit-outside-the-project", "on the machine"),
        ("edit: [./], files: generated", "no-edit-generated", "any generated file"),
        (
            "level: ask, edit: [db/], files: existing",
            "ask-edit-existing-db",
            "any existing file under db/",
        ),
        ("edit: ['*.md'], files: new", "no-edit-new-md", "any new file named *.md"),
        ("delete: [tests/]", "no-delete-tests", "deleting or moving"),
        ("commit: [.env, coverage/]", "no-commit-env", "committing anything named .env"),
        ("secrets: [commit, message, file]", "no-secrets", "putting a secret in"),
        ("run: ['* --no-verify']", "no-no-verify", "any command with `--no-verify`"),
        (
            "run: ['php bin/console make:*'], except: [--no-ansi]",
            "no-php-bin-console-make-without-no",
            " without `--no-ansi`",
        ),
        ("run: [pip], directly: true", "no-pip", "directly running `pip`"),
        ("run: [yarn], in: [admin/]", "no-yarn", " in admin/"),
        ("run: [git push], when: git.dirty", "no-git-push", "while anything is uncommitted"),
        (&history, "no-git-rebase", "`git commit --amend`"),
        (
            "tool: [mcp__github], except: ['mcp__github__get_*']",
            "no-mcp-github",
            "using `mcp__github`",
        ),
        ("tool: [Agent], except: [model=haiku]", "no-agent", " without `model=haiku`"),
        (
            "fetch: ['*'], except: [docs.example.com]",
            "no-fetch-outside-docs-example-com",
            "any web host",
        ),
    ];
    let mut wrong = String::new();
    for (keys, id, words) in kinds {
        let rule = match agent_rules::complete(rule(keys)) {
            Ok(rule) if rule.id == id && rule.means().contains(words) => rule,
            other => {
                wrong += &format!("\n{keys}: {:?}", other.map(|rule| (rule.means(), rule.id)));
                continue;
            }
        };
        let mut file = RulesFile { agent_rules: vec![rule], ..RulesFile::default() };
        file.version = file.needed_version();
        let read = Policy::parse("rules", &yaml::write(&file).unwrap()).unwrap();
        assert_eq!(read.file(), &file);
        assert_eq!(file.version, if id == "no-no-verify" { 1 } else { 2 });
        assert!(agent_rules::test_all(&file).iter().all(|report| report.ok), "{keys}");
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_rule_that_cannot_hold_is_refused_with_its_cause() {
    for (keys, cause) in [
        ("needs: [make]", "goes with `before`"),
        ("before: [commit]", "go with `needs`"),
        ("needs: ['make | tee log'], before: [commit]", "not one plain command"),
        ("run: [ls], edit: [a], except: [b]", "just one of those"),
        ("push_to: [origin/main]", "write `main`"),
        ("fetch: ['https://example.com/a']", "no web host"),
        ("message: {of: [tag]}", "requires nothing"),
        ("message: {matches: '('}", "no regular expression"),
        ("run: [ls], when: \"request.progam == 'ls'\"", "did you mean `program`"),
        ("run: [git push], except: [git]", "cannot be shown to stop"),
    ] {
        let fault = agent_rules::complete(rule(keys)).unwrap_err();
        assert!(fault.contains(cause), "{keys}: {fault}");
    }
}

#[test]
fn a_needed_command_counts_in_the_same_line_only_if_its_failure_would_stop_the_step() {
    let before = |starts: &[&str]| -> Vec<String> {
        starts.iter().map(|start| format!("{start} git commit -m x")).collect()
    };
    let passing = before(&[
        "npm test &&",
        "npm run test -- --run && git add -A &&",
        "CI=1 timeout 60 npm t > /tmp/log 2>&1 &&",
        "npm test > test.log &&",
        "bash -c 'npm test' &&",
        "(cd src && npm test) &&",
        "npm test || exit 1;",
        "set -e; npm test;",
        "set -o pipefail; npm test | tail &&",
        "echo x > a.ts && npm test &&",
    ]);
    let failing = before(&[
        "",
        "npm test;",
        "npm test ||",
        "npm test || true &&",
        "npm test | tail &&",
        "npm test &",
        "! npm test &&",
        "true || npm test &&",
        "echo $(npm test) &&",
        "echo npm test &&",
        "bash -c 'npm test; true' &&",
        "bash -c 'npm test || exit 0' &&",
        "npm test --help &&",
        "npm test -- one.test.ts &&",
        "npm test -- -t adds &&",
        "npm test && echo x > a.ts &&",
        "npm test && git pull &&",
        "npm() { :; }; npm test &&",
    ]);
    let rule = "needs: [npm test], before: [commit]";
    expect(rule, &[(Allow, &["if npm test; then git commit -m x; fi", "git commit --dry-run"])]);
    expect(rule, &[(Deny, &["git commit -m x && npm test"])]);
    passing.iter().for_each(|line| expect(rule, &[(Allow, &[line])]));
    failing.iter().for_each(|line| expect(rule, &[(Deny, &[line])]));
}

#[test]
fn a_needed_command_is_known_in_its_other_spellings() {
    for (needed, same, others) in [
        (
            "pytest",
            &["uv run pytest -q", "python3 -m pytest .", ".venv/bin/pytest"][..],
            &["pytest -k one", "pytest a/test_b.py", "pytest --collect-only"][..],
        ),
        ("uv run pytest", &["uv run pytest -x"], &["pytest", "uv run ruff"]),
        ("npx eslint .", &["eslint --fix .", "pnpm exec eslint ./"], &["eslint a.ts"]),
        ("make test", &["make lint test", "make -j4 test"], &["make -n test", "make lint"]),
        (
            "cargo check --all-targets",
            &["cargo +nightly check --workspace --all-targets"],
            &["cargo check"],
        ),
        (
            "go test ./...",
            &["go test -race -count=1 ./..."],
            &["go test ./a", "go test -run One ./..."],
        ),
        ("yarn run lint", &["yarn lint"], &["yarn lint:fix", "yarn add lint"]),
        ("./scripts/check.sh", &["bash scripts/check.sh"], &["cat scripts/check.sh"]),
        ("cd web && npm test", &["cd web && npm test", "npm --prefix web test"], &["npm test"]),
    ] {
        let keys = format!("needs: ['{needed}'], before: [push]");
        same.iter().for_each(|it| expect(&keys, &[(Allow, &[&format!("{it} && git push")])]));
        others.iter().for_each(|it| expect(&keys, &[(Deny, &[&format!("{it} && git push")])]));
    }
}

#[test]
fn branches_are_followed_through_the_line() {
    expect(
        "push_to: [main, 'release/*']",
        &[
            (
                Deny,
                &[
                    "git push origin HEAD:main",
                    "git push up +work:refs/heads/main",
                    "git push origin :main",
                    "git push --delete origin main",
                    "git push --all",
                    "git push --mirror",
                    "git push origin :",
                    "git push -o ci.skip origin work main",
                    "git checkout main && git merge work && git push",
                    "git switch -c release/2 && git push -u origin HEAD",
                    "git -C src push origin main",
                    "git switch main; git push origin $(git branch --show-current)",
                ],
            ),
            (Ask, &["git push origin $BRANCH", "git switch - && git push"]),
            (
                Allow,
                &[
                    "git push",
                    "git push origin main:work",
                    "git push origin maintenance",
                    "git push --tags",
                    "git push -n origin main",
                    "git push main",
                    "git push origin refs/tags/main",
                    "git push origin \"fix/$NAME\"",
                    "git checkout main -- a.txt && git push",
                    "git push -u origin \"$(git rev-parse --abbrev-ref HEAD)\"",
                ],
            ),
        ],
    );
    expect(
        "force_push_to: [main]",
        &[
            (
                Deny,
                &[
                    "git push -uf origin main",
                    "git push --force-with-lease=main origin HEAD:main",
                    "git push origin +main",
                ],
            ),
            (Allow, &["git push origin main", "git push -f", "git push origin +work main"]),
        ],
    );
    expect(
        "new_branch: ['*'], except: ['bot/*']",
        &[
            (
                Deny,
                &[
                    "git branch fix",
                    "git checkout -B fix main",
                    "git switch --create=fix",
                    "git branch -m fix",
                    "git worktree add -b fix ../fix",
                ],
            ),
            (Ask, &["git switch -c $NAME"]),
            (
                Allow,
                &[
                    "git branch",
                    "git branch -d fix",
                    "git branch --list 'f*'",
                    "git branch -vv",
                    "git switch -c bot/$NAME",
                    "git checkout -b fix origin/fix",
                    "git branch -m fix bot/fix",
                ],
            ),
        ],
    );
    expect(
        "pr_into: ['*'], except: [develop]",
        &[
            (
                Deny,
                &[
                    "gh pr create --fill",
                    "gh pr new -B main",
                    "gh pr edit 3 --base=main",
                    "glab mr create -b main",
                ],
            ),
            (
                Allow,
                &["gh -R a/b pr create -B develop -b main", "gh pr edit 3 -t main", "gh pr list"],
            ),
        ],
    );
}

#[test]
fn a_message_is_read_however_it_is_given() {
    expect(
        "message: {conventional: true, max_subject: 30}",
        &[
            (
                Deny,
                &[
                    "git commit -am Tidy",
                    "git commit --message=Tidy",
                    "git commit -mTidy",
                    "git commit -m 'Fix: a'",
                    "git commit -m 'fix:a'",
                    "git commit -m Tidy -m 'fix: a'",
                    "git commit -F - <<EOF\nTidy\nEOF",
                    "echo Tidy > m && git commit -F m",
                    "git commit -m \"Bump to $V\"",
                    "git commit --amend -m Tidy",
                    "git commit -m 'fix: a summary that goes on for too long'",
                ],
            ),
            (Ask, &["git commit -m \"$MESSAGE\"", "git commit -F missing.txt"]),
            (
                Allow,
                &[
                    "git commit -m 'feat(a/b)!: c' -m Why",
                    "printf 'fix: a' | git commit -F-",
                    "git commit --amend --no-edit",
                    "git commit --fixup HEAD",
                    "git commit -m \"fix: bump to $V\"",
                    "git merge -m Merged work",
                    "git stash -m Tidy",
                ],
            ),
        ],
    );
    expect(
        "message: {trailers: [Signed-off-by], never_trailers: [Co-Authored-By]}",
        &[
            (
                Deny,
                &[
                    "git commit -m a",
                    "git commit -sm a --trailer co-authored-by=B",
                    "git commit --amend --no-edit --trailer 'Co-authored-by: B <b@c>'",
                ],
            ),
            (
                Allow,
                &[
                    "git commit -sm a",
                    "git commit -m 'Drop Co-Authored-By lines' -m 'Signed-off-by: A'",
                ],
            ),
        ],
    );
    expect(
        "message: {of: [commit, pr_body], without: [agent_credit]}",
        &[
            (
                Deny,
                &[
                    "git commit -m a -m 'Co-Authored-By: Claude Opus 4 <x@y>'",
                    "git commit -m a -m 'Assisted-by: Gemini'",
                    "gh pr comment 3 --body '🤖 Generated with [Claude Code](https://example.com)'",
                    "gh pr create -t a --body-file - <<< 'AI-generated text'",
                ],
            ),
            (
                Allow,
                &[
                    "git commit -m a -m 'Co-authored-by: Claude Martin <cm@example.com>'",
                    "git commit -m 'Add a Claude client'",
                    "git commit -m 'fix: escape the text that is generated by Gemini'",
                    "gh pr create -t 'Made with Claude' -b b",
                ],
            ),
        ],
    );
}

#[test]
fn exceptions_and_direct_use_go_by_who_starts_a_command() {
    expect(
        "run: [pip, python], directly: true",
        &[
            (
                Deny,
                &[
                    "sudo pip3 install a",
                    "bash -c 'python3.12 a.py'",
                    "env A=1 .venv/bin/pip list",
                    "uv run ls && pip list",
                ],
            ),
            (
                Allow,
                &[
                    "uv pip install a",
                    "uv run python -m pip list",
                    "docker exec app pip list",
                    "which pip",
                ],
            ),
        ],
    );
    expect(
        "run: [python], directly: true, except: [python3]",
        &[(Deny, &["python a"]), (Allow, &["python3 a"])],
    );
    expect(
        "run: [docker-compose], directly: true",
        &[(Deny, &["docker-compose up"]), (Allow, &["docker compose up"])],
    );
    expect(
        "run: [git push --force], except: [--force-with-lease]",
        &[(Deny, &["git push -f"]), (Allow, &["git push --force-with-lease=a"])],
    );
    expect(
        "run: [git commit], except: [--signoff]",
        &[(Deny, &["git commit -m -s"]), (Allow, &["git commit -sm a"])],
    );
    expect(
        "run: [gh pr create], except: ['--label bot']",
        &[
            (Deny, &["gh pr create --label a"]),
            (Allow, &["gh pr create --label bot", "gh pr create --label=bot"]),
        ],
    );
    expect(
        "run: [kubectl], except: [kubectl get]",
        &[
            (
                Deny,
                &[
                    "kubectl get a $(kubectl delete b)",
                    "kubectl delete pod get",
                    "kubectl -n get delete a",
                    "kubectl $VERB a",
                ],
            ),
            (Allow, &["kubectl --context a get b", "kubectl delete --help"]),
        ],
    );
    expect(
        "run: ['pnpm db:push', npx wrangler deploy]",
        &[
            (Deny, &["pnpm run db:push", "pnpm exec wrangler deploy", "wrangler deploy"]),
            (Allow, &["pnpm run db:pull", "npx wrangler whoami"]),
        ],
    );
    expect(
        "run: ['* --no-verify']",
        &[
            (Deny, &["git commit -nm a", "git -C a merge --no-verify b"]),
            (Allow, &["git push -n", "git log -n 3", "grep -r -- --no-verify .", "ls $A"]),
        ],
    );
}

#[test]
fn a_whole_project_as_a_path_does_not_make_every_word_a_file() {
    expect(
        "edit: [./], except: [src/]",
        &[
            (Deny, &["touch a", "mv src/a b", "cp src/a src/../b"]),
            (
                Allow,
                &[
                    "npm run build",
                    "some-tool check all",
                    "git checkout main",
                    "rm -r src/old",
                    "ls > /dev/null",
                    "touch /tmp/a",
                ],
            ),
        ],
    );
    expect(
        "edit: [/], except: [./]",
        &[(Deny, &["cd .. && touch a", "tee /tmp/a"]), (Allow, &["make 2> /dev/stderr > a"])],
    );
}

#[test]
fn a_host_is_what_a_browser_would_take_it_for() {
    expect(
        "fetch: ['*'], except: [example.com]",
        &[
            (
                Deny,
                &[
                    "curl https://example.com@example.net/",
                    "wget example.com.example.net",
                    "curl 'https://example.net\\@example.com'",
                    "curl --url https://badexample.com",
                ],
            ),
            (Ask, &["curl -s \"$URL\""]),
            (
                Allow,
                &[
                    "curl -o a.json -H 'Referer: https://example.net' https://API.Example.com:8443/$ID",
                    "curl localhost:3000",
                    "echo https://example.net",
                ],
            ),
        ],
    );
}

#[test]
fn only_what_has_the_shape_of_a_real_secret_stops_a_commit() {
    let commit = |file: &str, text: &str| {
        format!("echo '{text}' > {file} && git add {file} && git commit -m a")
    };
    let token = ["ghp_", "a1B2c3D4e5F6g7H8i9J0k1L2"].concat();
    for (outcome, file, text) in [
        (Deny, "a.ts", format!("const t = \"{token}\";")),
        (Deny, "a.pem", ["-----BEGIN RSA PRIVATE", " KEY-----"].concat()),
        (Deny, ".env.local", "DB_PASSWORD=hunter2".to_owned()),
        (Deny, "a.py", "URL = \"postgres://app:h7Tq9x@db.example.com/a\"".to_owned()),
        (Ask, "a.py", "password = \"x8Kd02nFq7Lm4\"".to_owned()),
        (Allow, ".env.example", "API_KEY=your-key-here-12345".to_owned()),
        (Allow, "a.yml", "url: postgres://postgres:postgres@localhost/a".to_owned()),
        (Allow, "a.css", ".sk-folding-cube-delay {}".to_owned()),
        (Allow, "a.ts", "const token = process.env.TOKEN_2024;".to_owned()),
    ] {
        expect("secrets: [commit]", &[(outcome, &[&commit(file, &text)])]);
    }
}

#[test]
fn a_condition_reads_the_request() {
    expect(
        "run: [git commit], when: \"size(request.files) > 1 && !request.message.contains('big')\"",
        &[
            (Deny, &["git add a b && git commit -m x"]),
            (Allow, &["git add a && git commit -m x", "git add a b && git commit -m big"]),
        ],
    );
    expect(
        "run: [pytest], when: \"!request.arguments.exists(word, word.endsWith('.py'))\"",
        &[(Deny, &["pytest -q"]), (Ask, &["pytest $FILE"]), (Allow, &["pytest a.py"])],
    );
}

#[test]
fn a_condition_sees_each_branch_of_a_push_and_asks_about_what_it_cannot_see() {
    expect(
        "run: [git push], when: \"request.branch == 'main'\"",
        &[
            (Deny, &["git push origin work main", "git push --all", "git push origin $B main"]),
            (Ask, &["git push origin $B"]),
            (Allow, &["git push", "git push --tags", "git push origin a \"fix/$NAME\""]),
        ],
    );
    expect(
        "run: [git commit], when: \"request.message.startsWith('wip')\"",
        &[(Ask, &["git commit -m \"$MESSAGE\""]), (Allow, &["git commit -m \"Bump to $V\""])],
    );
    expect(
        "fetch: ['*'], when: \"request.host == 'example.com'\"",
        &[(Ask, &["curl \"$URL\""]), (Allow, &["curl https://example.net/$ID"])],
    );
}

#[test]
fn a_banned_file_is_not_lost_among_many_that_the_line_writes() {
    let many: String = (0..40).map(|number| format!(" f{number}")).collect();
    let after = |last: &str| format!("touch{many} {last} && git add -A && git commit -m x");
    expect("commit: [dist/]", &[(Ask, &[&after("dist/a")]), (Allow, &[&after("src/a")])]);
}
