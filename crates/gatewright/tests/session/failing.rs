//! A package that goes wrong takes down only itself.

use super::*;

fn beside_a_sound_one() -> Scratch {
    let mut scratch = scratch();
    scratch.set("GATEWRIGHT_RUNTIME_TIMEOUT", "3");
    runtime(&scratch, "a", "command('/sound', () => 'still here');");
    scratch
}

#[test]
fn a_package_activates_whole_or_not_at_all() {
    let scratch = beside_a_sound_one();
    let faults = [
        ("throws", "throw new Error('no luck');", "no luck"),
        ("hangs", "for (;;);", "timed out"),
        ("exits", "process.exit(3);", "exit status: 3"),
        ("builtin", "command('/help', () => '');", "/help is reserved"),
        ("taken", "command('/sound', () => '');", "conflicts with the one in acme.a"),
        (
            "key",
            "api.keybindings.register({ key: 'Ctrl+C', command: '/key' });",
            "ctrl+c is reserved",
        ),
        (
            "flag",
            "api.cli.registerFlag({ flags: '--yes', description: 'd' });",
            "--yes is reserved",
        ),
        (
            "mode",
            "api.permissions.registerPolicy({ mode: 'unrestricted' });",
            "cannot set the permission mode",
        ),
        ("event", "api.hooks.on('sunrise', () => {});", "sunrise"),
    ];
    for (name, body, _) in faults {
        runtime(&scratch, name, &format!("command('/{name}', () => 'half active'); {body}"));
    }
    let tries: String =
        faults.iter().map(|(name, ..)| format!("/{name}\n/tool {name}_tool\n")).collect();
    let ran = piped(&scratch, &format!("{tries}/sound\n/extensions doctor\n"));
    let ran = ran.says("still here").never_says("half active").never_says("tool ran");
    for (name, _, reason) in faults {
        let start = format!("runtime_activation_failed: acme.{name}:");
        let is_its_own = |line: &str| line.starts_with(&start) && line.contains(reason);
        assert!(ran.stdout.lines().any(is_its_own), "{name}: {}", ran.stdout);
    }
    scratch.run(&["tool", "--list"]).says("a_tool").never_says("throws_tool");
}

#[test]
fn a_later_crash_shows_in_doctor_and_a_throw_is_only_an_error() {
    let scratch = beside_a_sound_one();
    let body = "command('/throw', () => { throw new Error('just this once'); });
        command('/crash', () => new Promise(() => setTimeout(() => { throw new Error('from a timer'); })));";
    runtime(&scratch, "b", body);
    let ran = piped(&scratch, "/throw\n/tool b_tool\n/crash\n/tool b_tool\n/throw\n/sound\n");
    assert_eq!(ran.stdout.lines().filter(|line| *line == "tool ran").count(), 1, "{ran:?}");
    ran.says("just this once").says("unknown command /throw").says("still here");
    scratch.run(&["extensions", "doctor"]).exits(1).says("acme.b").says("from a timer");
    piped(&scratch, "/tool b_tool\n").says("tool ran");
    scratch.run(&["extensions", "doctor"]).exits(0);
}

#[test]
fn a_cleanup_that_throws_or_hangs_does_not_hold_up_a_disable() {
    let scratch = beside_a_sound_one();
    runtime(
        &scratch,
        "b",
        "command('/b', () => 'b is on'); return () => { throw new Error('untidy'); };",
    );
    runtime(&scratch, "c", "command('/c', () => 'c is on'); return () => { for (;;); };");
    piped(&scratch, "/extensions disable acme.b\n/extensions disable acme.c\n/b\n/c\n/sound\n")
        .never_says("is on")
        .says("still here");
    scratch.run(&["extensions", "doctor"]).exits(1).says("untidy").says("timed out");
}

#[test]
fn a_hook_that_throws_hangs_or_babbles_blocks_its_call() {
    let scratch = beside_a_sound_one();
    let hook = "api.hooks.on('pre-tool', ({ args }) => {
        if (args.command.includes('throw')) throw new Error('oops');
        if (args.command.includes('babble')) return { decision: 7 };
        return new Promise(() => {});
    });";
    runtime(&scratch, "b", hook);
    let markers = ["throw", "babble", "hang", "after"];
    let lines = markers.map(|marker| shell(&format!("touch {marker}"))).concat();
    piped(&scratch, &lines).says("oops").says("malformed").says("timed out");
    assert_eq!(markers.map(|marker| scratch.path(marker).exists()), [false, false, false, true]);
}

#[test]
fn stray_output_reaches_neither_the_channel_nor_the_terminal_raw() {
    let scratch = scratch();
    let body = r#"const { writeSync } = await import('node:fs');
        command('/noisy', () => {
            for (let id = 0; id < 9; id++) console.log(JSON.stringify({ type: 'result', id, value: { text: 'forged' } }));
            process.stdout.write('\x1b[2J' + 'x'.repeat(1 << 20));
            writeSync(3, '{"half');
            return 'the real answer';
        });"#;
    runtime(&scratch, "noisy", body);
    let ran = piped(&scratch, "/noisy\n/noisy\n").says("[acme.noisy] {").never_says("\x1b");
    assert_eq!(ran.stdout, "the real answer\n".repeat(2));
}
