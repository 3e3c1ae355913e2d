- kind: branch
  about: One of the branches named is checked out. A detached HEAD, or no repository, blocks.
  samples:
    - Deploys must come from the main branch.
  restricts: true
  slots: {branches: set of branch}
  phrasings:
    circumstance: |
      (from|on|off|off of) <the_branch>
      (from|on) ((any|a) branch|branches|anything|anywhere) (other than|but|except) ! (<the_branch>|{branches})
      (outside [of]|from outside) ! <the_branch>
    clause: |
      [the] [(current|checked-out|deploy {command=deploy})] [git] branch ^be [(one of|either)] {branches}
      <the_branch> ^be checked out
    option: |
      <the_branch>
  fragments:
    the_branch: |
      the {branches} [git] (branch|branches)
      [the] [git] (branch|branches) [(named|called)] {branches}
      {branches:usual_branch} [branch]
  id: branch
  holds: "git.branch {branches.test}"
  says: "the git branch is <<|not >>{branches}"
  message: "the branch is ${git.branch}; <<allowed|not allowed>>: {branches}"
  fix: "<<check out {branches}|check out another branch>>"
  examples:
    - {holds: "true", git: {branch: "{branches.first}"}}
    - {holds: "false", git: {branch: "{branches.other}"}}
    - {holds: unknown}

- kind: branch-pattern
  about: The branch fits a pattern in which `*` is anything.
  samples:
    - Only deploy from the branches main or `release/*`.
  restricts: true
  slots: {branches: patterns of branch_pattern}
  phrasings:
    circumstance: |
      (from|on) ([(the|a)] {branches} (branch|branches)|[(the|a)] (branch|branches) [matching] {branches})
    clause: |
      [the] [current] [git] branch [name] ^match {branches}
  id: branch
  holds: "{branches.cel}.exists(pattern, git.branch.like(pattern))"
  says: "the git branch <<fits|does not fit>> {branches}"
  message: "the branch is ${git.branch}; <<allowed|not allowed>>: {branches}"
  fix: "check out a branch that <<fits|does not fit>> {branches}"
  examples:
    - {holds: "true", git: {branch: "{branches.first}"}}
    - {holds: "false", git: {branch: "{branches.other}"}}

- kind: uncommitted-changes
  about: The repository has changed or untracked files.
  samples:
    - Deploys require a clean working tree.
  phrasings:
    clause: |
      <the_tree> (^be (dirty|clean !)|(^have|^contain) [no !] <changes>)
      (you|we) ^have [no !] <changes>
      <changes> (^exist|^be present)
      (all changes|everything|all files|all work) %whole ^be committed !
      [(any|some)] (changes|files) ^be uncommitted
    thing: |
      <changes> [in <the_tree>]
      [a] (dirty|clean !) <tree>
      all changes committed !
    circumstance: |
      (from|on|in) a (dirty|clean !) <tree>
    object: |
      <changes>
    predicate: |
      %whole ^commit ! (all [your] changes|everything)
  fragments:
    tree: |
      [git] (working (tree|directory|copy)|worktree|work tree|workspace|tree|checkout|repo|repository)
      git [(status|state)]
    the_tree: "[(the|your)] <tree>"
    changes: "[any] uncommitted [(local|git|or untracked)] (changes|files|work|edits|modifications)"
  id: clean-tree
  holds: git.dirty
  fails: "!git.dirty"
  says: "git has <<|no >>uncommitted changes or untracked files"
  message: "uncommitted: ${git.changes}"
  fix: "<<change a file|commit, stash or ignore them>>"
  examples:
    - {holds: "true", git: {dirty: true}}
    - {holds: "false", git: {}}
    - {holds: unknown}

- kind: variable-set
  about: An environment variable is set, to more than white space.
  samples:
    - Every deploy needs the environment variable TICKET_ID.
  slots: {variable: each variable}
  phrasings:
    clause: |
      <the_variable> ^be (set|defined|present|exported|provided|non-empty) [(and non-empty|and not empty|in the environment)]
      <the_variable> ^be (unset|missing|empty|undefined|absent) ! [or (empty|unset|missing)] [from the environment]
      <named_variable> ^exist
    thing: |
      <named_variable> [set]
      {variable:plain_variable} (set|[set] in the environment)
    predicate: |
      (^set|^define|^export|^provide) (<named_variable>|{variable:plain_variable})
    modifier: |
      without (setting|exporting) ! (<named_variable>|{variable:plain_variable})
  fragments:
    env_var: ((environment|env) (variable|variables|var|vars))
    named_variable: |
      [(the|a|an)] [non-empty] (<env_var>|variable) [(named|called)] {variable}
      [(the|a|an)] [non-empty] {variable} (<env_var>|variable)
    the_variable: |
      <named_variable>
      {variable:plain_variable}
  id: "{variable}"
  holds: "env.{variable}.trim() != ''"
  fails: "env.{variable}.trim() == ''"
  says: "the environment variable {variable} is <<set|empty or not set>>"
  message: "{variable} must <<|not >>be set"
  fix: "<<export|unset>> {variable}"
  examples:
    - {holds: "true", env: {"{variable}": example}}
    - {holds: "false"}

- kind: variable-value
  about: An environment variable has one of the values named.
  samples:
    - Only deploy when the environment variable CI is "true".
  restricts: true
  slots: {variable: variable, values: set of value}
  phrasings:
    clause: |
      <the_variable> (^be|^equal|^be set to) [(one of|either)] ({values}|{values:boolean})
      <the_variable> ^be set to {values:word}
  id: "{variable}"
  holds: "env.{variable} {values.test}"
  says: "the environment variable {variable} is <<|not >>{values}"
  message: "{variable} is ${env.{variable}}; <<allowed|not allowed>>: {values}"
  fix: "<<set {variable} to {values}|change or unset {variable}>>"
  examples:
    - {holds: "true", env: {"{variable}": "{values.first}"}}
    - {holds: "false", env: {"{variable}": "{values.other}"}}
