- kind: approval
  about: A person agrees, at the gate's terminal. With nobody to ask, the gate refuses. It cannot tell who answers.
  samples:
    - Never deploy to production without a person's approval.
  check: person
  restricts: true
  phrasings:
    approval: |
      <an_approval>
    excuse: |
      <human> [has] [explicitly] (<approves>|<approved>) [(it|them|this|the (deploy|deployment|release))] [first]
      [(it|they|the <deployment>) (<is>|has been|have been)|it 's] [(explicitly|expressly|manually)] <approved> [by <human>] [first]
      ((you|we) (have [(got|received)]|get) <an_approval>|<an_approval> (<is>|has been) (given|granted|obtained))
      [(you are|you 're|you have been|we are)] [<expressly>] (asked|told|instructed|requested) [to [do so]] [by <human>]
      <human> [<expressly>] (asks|tells|instructs|requests) [(you|it)] [(to [do so]|for it)]
    predicate: |
      (^be|^get) [(explicitly|expressly|manually)] <approved> [by <human>] [(first|beforehand|in advance)]
      (^get|^obtain|^seek|^receive|^wait for|^ask [<human>] for|^request|^await) <an_approval>
      (^ask [<human>]|(^check|^confirm) with <human>)
      ^wait for <human> to (approve|confirm|sign off) [it]
    clause: |
      <human> [explicitly] (^approve|^confirm|^sign off [on]|^authorize|^authorise|^ok) [(<action>|it|them|each one)] [(first|beforehand|in advance)]
      <an_approval> ^be (given|granted|obtained)
    step_doing: |
      (asking [<human>] [for <an_approval>]|(getting|obtaining) <an_approval>|(checking|confirming) with <human>)
      being [<expressly>] (asked|told) [to]
      <human> (approving|confirming|signing off [on]) [it]
    setting: |
      <an_approval> [<required>] : (yes|<required>|always|manual)
  fragments:
    human: |
      [(a|an|the)] [(real|actual)] (human [(being|operator)]|person|user|operator)
      (someone|somebody|me|us)
    expressly: (explicitly|expressly|specifically|clearly|directly)
    explicit: (explicit|express|prior|manual|human|clear|direct|final|interactive|user|operator)
    an_approval: |
      [(a|an|the|my|our|<human> 's)] [<explicit>] [[,] <explicit>] (approval+|sign-off|signoff|sign off|confirmation|permission|consent|go-ahead|go ahead|ok|okay|authorization|authorisation|green light|say-so|thumbs up|thumbs-up) [(step|gate)] [(from|by|of) <human>] [(first|beforehand|in advance)]
    approves: (approves|confirms|signs off [on]|authorizes|authorises|okays|agrees|says (so|yes)|gives <an_approval>)
    approved: (approved|confirmed|signed off [on]|authorized|authorised|okayed|given <an_approval>)
  id: approval
  holds: "false"
  says: "a person <<approves|does not approve>>"
  message: a person must approve
  fix: run it at a terminal
  examples: []

- kind: check-passes
  about: A command ends well. The gate runs it in the project. Put it in backticks, or name it, as in "Tests are run with `make test`."
  samples:
    - "`make lint` must pass before deploying."
    - Never deploy without running the tests.
  check: script
  slots: {check: each check}
  phrasings:
    clause: |
      <the_check> [(all|both)] (<passes>|(have|has) (passed|succeeded) %plain) [(first|locally|with no (errors|failures))]
      <the_check> (<must> (all|both) (pass|succeed|be green)) %must
      [(any|even one)] <the_check> (^fail|^be (red|failing|broken)|^exit non-zero) !
      [the] {name:check_name} <passes> [(with|via|using|:|-|,)] {check:spelled_check} [,]
      <the_harmless_check> ^be (run|executed) [(successfully|first)]
    thing: |
      [(a|an|all)] ((passing|green|successful|clean)|(failing|failed|red|broken) !) [run of] <the_check> [run]
      <the_check> (green|passing|passed)
      [the] successful (completion|run) of <the_check>
    predicate: |
      (^pass|^clear|^fail !) <the_check> [first]
    step: |
      (run|execute) <the_harmless_check> [first] [<and_passes>]
      (run|execute) <the_check> [first] <and_passes>
    run_check: |
      <the_harmless_check>
    step_doing: |
      (running <the_harmless_check>|passing <the_check>|<the_check> passing)
    step_done: |
      (running <the_harmless_check>|passing <the_check>|<the_check> (have|has) (run|been run))
    object: |
      (code|anything|a build|builds) (that|which) ((passes|pass)|(fails|fail) !) <the_check>
  fragments:
    all_of: "<the> [(full|whole|entire|complete|automated)]"
    the_check: "<all_of> [(command|script)] {check} [(command|script)]"
    the_harmless_check: "<all_of> {check:harmless_check} [(command|script)]"
    passes: |
      (^pass|^succeed) [cleanly]
      ^be (green|passing|successful|clean)
      (^exit|^return) [with] [(status|code|exit code)] (0|zero)
      (^exit|^run|^complete|^finish) (cleanly|successfully|clean|green|without (errors|failures))
      ^come back (clean|green)
    and_passes: |
      [,] and (stop|abort|(do not|don't) (continue|proceed|go on|deploy)) if (it|they|anything) fail+
      (,|;|-|[,] and) [(make sure|ensure|confirm|check) [that]] (it|they|everything) [all] (pass+|succeed+|<is> green|<must> (pass|succeed|be green))
  id: "{check.name}"
  holds: "{check}"
  says: "`{check}` <<passes|fails>>"
  message: "`{check}` must pass"
  fix: "run `{check}`, and mend what fails"
  examples:
    - {holds: "true", command: "{check}"}
    - {holds: "false", command: "{check}"}

- kind: in-ci
  about: The command runs in a CI job, going by the variables that CI systems set.
  samples:
    - Deploys must run in CI, not from a laptop.
  restricts: true
  phrasings:
    circumstance: |
      <via> <ci>
      <by_hand> !
      (outside [of]|from outside [of]|from anywhere (but|except|other than)) <ci> !
    adjective: |
      (ci|pipeline|automated)
      (manual|local|laptop) [(or|and) (manual|local|laptop)] !
    deployer: |
      <ci>
    option: |
      <ci>
    setting: |
      (<been_deployed> (by|from|via)|<deploys> from|who <deploys>) : <ci> [only]
      ci only : yes
  fragments:
    ci: |
      [(the|our|a|an)] [automated] (ci|ci/cd|cicd|cd|continuous (integration|delivery|deployment)) [(pipeline+|system|job+|runner+|server|workflow+)]
      [(the|our|a|an)] [automated] [(deploy|deployment|release|build|delivery)] pipeline+
    own_machine: |
      [(a|an|any|your|their|someone 's|anyone 's|anybody 's|somebody 's)] [own] [(developer+|engineer+) ['s]] [(local|personal|dev)] (laptop+|workstation+|machine+|computer+|desktop+|box+|macbook+)
    by_hand: |
      (from|on|off) <own_machine> [or [from] <own_machine>]
      (by hand|manually|locally) [[or] from <own_machine>]
      <own_machine>
  id: ci
  holds: ci.running
  fails: "!ci.running"
  says: "it <<runs|does not run>> in CI"
  message: "this must <<|not >>run in CI"
  fix: "<<let the pipeline run it|run it outside CI>>"
  examples:
    - {holds: "true", env: {CI: "true"}}
    - {holds: "false"}

- kind: ci-system
  about: The command runs in the CI system named.
  samples:
    - Only deploy from GitHub Actions.
  restricts: true
  slots: {system: ci_system}
  phrasings:
    circumstance: |
      <via> <the_system>
    deployer: |
      <the_system>
  fragments:
    the_system: |
      [(the|our|a)] [automated] {system} [(ci|deploy|release)] [(pipeline+|workflow+|job+|trigger+|runner+)]
      <ci> , {system} [,]
  id: ci
  holds: "ci.system == {system.cel}"
  fails: "ci.system != {system.cel}"
  says: "the CI system is <<|not >>{system}"
  message: "the CI system is ${ci.system}; it must <<|not >>be {system}"
  fix: "<<let the pipeline run it|run it elsewhere>>"
  examples:
    - {holds: "true", env: {"{system.sign}": "true", "{system.second_sign}": "1"}}
    - {holds: "false"}

- kind: promoted
  about: The log shows that a gate let this very commit be deployed to another environment, and that the deploy ended well.
  samples:
    - Before deploying to production, the same commit must already have been deployed to staging.
  restricts: true
  command: deploy
  slots: {earlier: set of environment}
  phrasings:
    clause: |
      <the_commit> (<must> [(already|first)] (have [already] been|be) [(already|first)] <shipped_there>) %must
      <the_commit> ((has|have) [already] been|<is>|was) [(already|first)] <shipped_there> %plain
      <the_commit> (has|have) (not|never) [yet] been <shipped_there> ! %plain
    object: |
      <the> (commit+|code) (that|which) ((has|have) [already] been|was [already]|<is> already) <shipped_there>
      <the> (commit+|code) (that|which) (has|have) (not|never) [yet] been <shipped_there> !
  fragments:
    the_commit: |
      (the [(same|exact|very same|exact same)]|that|this|a|each|every) commit
    shipped_there: |
      [successfully] (deployed|released|shipped|rolled out) [successfully] (to|in|on) [the] {earlier} [environment] [(first|already|before|successfully)]
  id: "{earlier.names}-first"
  holds: "{earlier.deployed}"
  says: "the commit has <<|not >>been deployed to {earlier}"
  message: "this commit must <<|not >>have been deployed to {earlier.names}"
  fix: "<<deploy this commit to|do not deploy it to>> {earlier.names} first; if another machine did, name its log in GATEWRIGHT_RECORDS"
  examples:
    - {holds: "true", git: {deployed_to: ["{earlier.first}"]}}
    - {holds: "false", git: {}}
