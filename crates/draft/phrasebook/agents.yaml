# Sentences about coding agents. Each fills three slots: `level` (block or ask), `deed` (run,
# edit, read, or use for both of those) and `targets`. With `sort`, ".tf files" are those that end in .tf.

kinds:
  - kind: agent-run
    about: Agents may not run a command, or must ask first. Put an unusual command in backticks.
    samples:
      - Agents must never run kubectl delete.
      - Agents must ask before running `npm publish`.
      - Agents must ask before deploying.
  - kind: agent-edit
    about: Agents may not change, move or delete some files, or must ask first.
    samples:
      - Agents may not edit files under migrations/.
      - Agents must ask before changing `*.lock`.
  - kind: agent-read
    about: Agents may not read some files, or must ask first.
    samples:
      - Agents may not read secrets.yaml.
      - Agents must not read or edit anything under keys/.

phrases:
  agent_sentence: |
    <agent_ban> {level=block}
    <agent_ban> [,] <without_leave> {level=ask}
    <agents> <must> <seek_leave> (before <deed_doing>|before (they|it) <deed_does>|to <deed>) {level=ask}
    <agents> (need|needs|require|requires) <leave> (to <deed>|before <deed_doing>|for <deed_doing>) {level=ask}
    <agents> <may_only> <deed> <with_leave> {level=ask}
    <agents> (may|can) <deed> only <with_leave> {level=ask}
    before <deed_doing> [,] <agents> <must> <seek_leave> {level=ask}
    (require|make) <agents> [to] <seek_leave> before <deed_doing> {level=ask}
    (<seek_leave>|require <leave>) before <agents> <deed_does> {level=ask}

  agent_ban: |
    <agents> <must_not> [ever] <deed>
    <agents> <is> (forbidden|prohibited|banned|barred) (to <deed>|from <deed_doing>)
    no [(ai|coding|ai coding)] (agent|agents) (may|can|should|shall|<is> allowed to) [ever] <deed>
    <never> (let <agents>|<allow> <agents> to) <deed>
    (forbid|prevent|stop|block|prohibit|ban|keep) <agents> from <deed_doing>
    forbid <agents> to <deed>
    <agents> (may|can) read [,] but [(may|must)] not <alter> [,] <paths> {deed=edit}
    <paths> <is> (read-only|read only) (for|to) <agents> {deed=edit}
    <paths> <is> (off limits|off-limits) (for|to) <agents> {deed=use}

  agents: "[(an|the|all|any|our)] [(ai|coding|ai coding)] (agent|agents)"
  person: (me|us|a (human|person)|the user|someone)
  leave: "[(human|explicit|prior|user|a (human|person) 's)] (approval|permission|confirmation) [from <person>]"
  seek_leave: (ask [<person>] [for <leave>] [first]|(get|obtain|request|seek) <leave>|(check|confirm) with <person>)
  without_leave: (without (<leave>|asking [<person>] [first])|unless (<person> approves|(i|we) approve))
  with_leave: (with <leave>|after asking [<person>] [first])

  deed: |
    (run|execute|use|call|invoke) <shell_commands>
    deploy {deed=run} {targets=agents-cli deploy}
    (force push|force-push) {deed=run} {targets=git push --force}
    <alter> <paths> {deed=edit}
    (read|open|view) <paths> {deed=read}
    (access|read (or|nor) <alter>|<alter> (or|nor) read) <paths> {deed=use}
  deed_does: |
    <deed>
    (runs|executes|uses) <shell_commands>
    deploys {deed=run} {targets=agents-cli deploy}
    (edits|modifies|changes|writes to) <paths> {deed=edit}
    (reads|opens) <paths> {deed=read}
  deed_doing: |
    (running|executing|using|calling|invoking) <shell_commands>
    (force pushing|force-pushing) {deed=run} {targets=git push --force}
    deploying {deed=run} {targets=agents-cli deploy}
    <altering> <paths> {deed=edit}
    (reading|opening|viewing) <paths> {deed=read}
    (accessing|reading or <altering>|<altering> or reading) <paths> {deed=use}

  # "Delete" alone is absent: the rule would stop more than the sentence says.
  alter: (edit|modify|change|alter|touch|write [to]|update) [or (edit|modify|change|delete|remove)]
  altering: (editing|modifying|changing|altering|touching|writing [to]|updating) [or (editing|modifying|changing|deleting|removing)]

  shell_commands: |
    [the [(command|commands)]] {targets:shell_command} [(command|commands)] {deed=run}
    any {targets:shell_command} (command|commands) {deed=run}

  paths: |
    [the] [(file|files)] {targets:rule_path} [file]
    [the] {targets:rule_path} files {sort=yes}
    [<contents>] [(under|in|inside|within|below)] <folders>
    [any] files (matching|named|called) {targets:rule_path}
    (any|a) {targets:rule_path} (file|files) {sort=yes}
  contents: ([(any|the)] (file|files)|anything|the contents of)
  folders: |
    [the] {targets:rule_folder}
    the {targets:folder_name} (directory|folder|directories|folders)
    the (directory|folder|directories|folders) {targets:folder_name}
