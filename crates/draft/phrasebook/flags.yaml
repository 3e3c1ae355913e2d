- kind: flag-value
  about: An option has one of the values named. Regions, projects and targets are options too.
  samples:
    - Only deploy to us-central1 or europe-west3.
    - Do not deploy to project shop-old.
    - GKE deploys are forbidden.
    - Deploys to Cloud Run must pass --ingress internal.
    - Every new project must set --cicd-runner to google_cloud_build.
  restricts: true
  slots: {flag: text_flag, values: set of option_value for flag}
  phrasings:
    clause: |
      <the_flag> (^be|^equal|^be set to|^be equal to) [(one of [:]|either)] {values}
      <the_flag> ^be (other than|anything but|anything other than|outside [of]|neither) ! {values}
      <the_flag> ^be (in|on) {values:region}
      (the [(allowed|permitted|approved)]|the only (allowed|permitted|approved)|allowed|permitted) <action_name> {flag} <is> [:] {values} %must
    option: |
      [(the|a|an)] {flag} [(flag|option)] [(set to|of|equal to|=|with the value)] {values}
      [the] {values:choice} [as (the|its|their)] {flag}
      [the] {values:target} {flag=--deployment-target}
      [the] {values:region} [region] {flag=--region}
      [the] project {values:project_word} {flag=--project}
      [the] {values:project} project {flag=--project}
      {values:runner} [(for|as (the|their|its)) (ci|ci/cd|cicd) [runner]] {flag=--cicd-runner}
      (a|an|any) {flag} other than ! {values}
    predicate: |
      ^set [the] {flag} [(flag|option)] to {values}
    named_place: |
      <project_name>
      [the] [(region|regions)] {values:region} {flag=--region}
      [the] {values:region} (region|regions) {flag=--region}
      (one of|either|the following regions|these regions) [:] [the regions] {values:region} {flag=--region}
      [the] [[deployment] target] {values:target} [[deployment] (target|targets)] {flag=--deployment-target}
    modifier: |
      (to|in) ((any|a) project|projects) (other than|but|except) ! {values:project_word} {flag=--project}
    project_place: |
      (to|in) <project_name>
    adjective: |
      {values:target} {flag=--deployment-target}
      {values:region} {flag=--region}
  fragments:
    project_name: |
      [the] [(gcp|google cloud)] (project|projects) [(named|called|id)] {values:project_word} {flag=--project}
      [the] {values:project} [gcp] (project|projects) {flag=--project}
  id: "{flag.name}"
  holds: "{flag.guard}{flag.cel} {values.test}"
  says: "{flag} is <<|not >>{values}"
  message: "{flag.name} is ${{flag.cel}}; <<allowed|not allowed>>: {values}"
  fix: "<<pass {flag} {values}|pass a {flag} other than {values}>>"
  examples:
    - {holds: "true", flags: {"{flag}": "{values.first}"}}
    - {holds: "false", flags: {"{flag}": "{values.other}"}}

- kind: flag-amount
  about: A size or count is within a bound. The CLI's default counts when the option is absent.
  samples:
    - Deploys may use at most 6 max instances.
    - Deploy memory must not exceed 4Gi.
    - Limit deploys to 4 CPUs.
  restricts: true
  slots: {flag: amount_flag, comparison: comparison, amount: amount for flag}
  phrasings:
    clause: |
      <the_flag> <compares> {amount}
      <the_flag> ^be set [to] <than> {amount}
      <the_flag> (^be|^be set to) {amount} <or_more>
    option: |
      <than> <so_many>
      {amount} <or_more> {flag}
      <so_many> <or_more>
      [(the|a|an)] {flag} [(value|setting|limit)] [(of|set|set to)] (<than> {amount}|{amount} <or_more>)
      ((more|greater) than|over) {amount} instances {comparison=above} {flag=--max-instances}
      (at most|no more than|up to) {amount} instances {comparison=at_most} {flag=--max-instances}
    predicate: |
      ^set [the] {flag} [to] (<than> {amount}|{amount} <or_more>)
      (^exceed|^go (above|over|beyond)) (<so_many>|{amount} instances {flag=--max-instances}) {comparison=above}
      ^scale (beyond|past|above|to more than) {amount} [max] instances {comparison=above} {flag=--max-instances}
      ^keep ([the] {flag} <than> {amount}|<than> <so_many>)
    limit: |
      [(at most|a maximum of)] <so_many> {comparison=at_most}
      [(at most|a maximum of)] {amount} instances {comparison=at_most} {flag=--max-instances}
    cap: |
      (cap|limit|restrict) <the_flag> (at|to) [at most] {amount} {comparison=at_most}
      <the_flag> (<is>|<must> be) (capped at|limited to) {amount} [per <action>] {comparison=at_most}
      <the_flag> (may|can) be (at most|up to|no more than) {amount} {comparison=at_most}
      the (maximum|max) <the_flag> is {amount} {comparison=at_most}
      the {flag} (limit|cap) [for <action>] is {amount} {comparison=at_most}
      the (maximum|max) number of instances (for|per) <action> is {amount} {comparison=at_most} {flag=--max-instances}
      (at most|no more than) <so_many> [per <action>] {comparison=at_most}
  fragments:
    so_many: "{amount} [of] {flag}"
  id: "{flag.name}"
  holds: "{flag.cel} {comparison.op} {amount.cel}"
  fails: "{flag.cel} {comparison.not_op} {amount.cel}"
  says: "{flag} is <<{comparison.says}|{comparison.not_says}>> {amount}"
  message: "{flag.name} is ${{flag.cel}}; it must be <<{comparison.says}|{comparison.not_says}>> {amount}"
  fix: "pass a {flag} of <<{comparison.says}|{comparison.not_says}>> {amount}"
  examples:
    - {holds: "{comparison.below}", flags: {"{flag}": "{amount.below}"}}
    - {holds: "{comparison.equal}", flags: {"{flag}": "{amount}"}}
    - {holds: "{comparison.above}", flags: {"{flag}": "{amount.above}"}}

- kind: flag-exact-amount
  about: A size or count is exactly the one named.
  samples:
    - Deploys must use --min-instances 0.
  restricts: true
  slots: {flag: amount_flag, amount: amount for flag}
  phrasings:
    clause: |
      <the_flag> (^be|^equal|^be set to|^be equal to) [exactly] {amount}
    option: |
      {flag:dashed_flag} [(set to|=)] {amount}
      exactly {amount} [of] {flag}
    predicate: |
      ^set [the] {flag} to [exactly] {amount}
  id: "{flag.name}"
  holds: "{flag.guard}{flag.cel} == {amount.cel}"
  says: "{flag} is <<|not >>{amount}"
  message: "{flag.name} is ${{flag.cel}}; it must <<|not >>be {amount}"
  fix: "<<pass {flag} {amount}|pass another {flag}>>"
  examples:
    - {holds: "true", flags: {"{flag}": "{amount}"}}
    - {holds: "false", flags: {"{flag}": "{amount.above}"}}

- kind: flag-given
  about: An option is typed on the command line.
  samples:
    - Never deploy with --no-wait.
    - Cloud Run deploys require a service account.
  slots: {flag: each present_flag}
  phrasings:
    option: |
      [(the|a|an|an explicit)] {flag} [(flag|option|flags|options)] [explicitly]
      the (flag|option|flags|options) {flag}
    thing: |
      {flag} (enabled|set|turned on)
    predicate: |
      (^enable|^turn on) {flag}
    clause: |
      [the] {flag} [(flag|option)] ^be (enabled|turned on)
      [the] {flag:dashed_flag} [(flag|option)] ^be used with <action>
  id: "{flag.name}"
  holds: "passed({flag.quoted}){flag.not_empty}"
  fails: "!passed({flag.quoted})"
  says: "{flag} is <<|not >>given"
  message: "{flag} is <<required|not allowed>>"
  fix: "<<pass|leave out>> {flag}"
  examples:
    - {holds: "true", flags: {"{flag}": "{flag.sample}"}}
    - {holds: "false"}

- kind: flag-prefix
  about: An option's value starts with some text. An absent option does not.
  samples:
    - Deploy images must come from us-docker.pkg.dev/shop/.
  restricts: true
  slots: {flag: free_flag, prefix: each text}
  phrasings:
    clause: |
      <the_flag> (^start with|^begin with|^be prefixed (with|by)|^have the prefix) {prefix}
      <the_flag> (^come from|^be (from|in|under|hosted in|pulled from)) [the] [registry] {prefix:folder} [registry]
    option: |
      [(a|an)] {flag} ((starting|beginning) with|(that|which) (starts|start|begins|begin) with|prefixed with) {prefix}
      [(a|an)] {flag} (not (starting|beginning) with|(that|which) (does not|doesn't|do not|don't) (start|begin) with) ! {prefix}
      [(a|an)] {flag} (from|under) [the] [registry] {prefix:folder} [registry]
    object: |
      [(a|an|any)] {flag} ((starting|beginning) with|(that|which) (starts|start|begins|begin) with) {prefix}
      [(a|an|any)] {flag} from [the] [registry] {prefix:folder} [registry]
  id: "{flag.name}-prefix"
  holds: "{flag.guard}{flag.cel}.startsWith({prefix.cel})"
  says: "{flag} <<starts|does not start>> with {prefix}"
  message: "{flag.name} is ${{flag.cel}}; it must <<|not >>start with {prefix}"
  fix: "pass a {flag} that <<starts|does not start>> with {prefix}"
  examples:
    - {holds: "true", flags: {"{flag}": "{prefix}app"}}
    - {holds: "false", flags: {"{flag}": "elsewhere-{prefix}app"}}

- kind: flag-suffix
  about: An option's value ends with some text.
  samples:
    - The deploy image must not end with ":latest".
  restricts: true
  slots: {flag: free_flag, suffix: each text}
  phrasings:
    clause: |
      <the_flag> (^end (with|in)|^have the suffix) {suffix}
    option: |
      [(a|an)] {flag} (ending|(that|which) (ends|end)) (with|in) {suffix}
    object: |
      [(a|an|any)] {flag} (ending|(that|which) (ends|end)) (with|in) {suffix}
  id: "{flag.name}-suffix"
  holds: "{flag.guard}{flag.cel}.endsWith({suffix.cel})"
  says: "{flag} <<ends|does not end>> with {suffix}"
  message: "{flag.name} is ${{flag.cel}}; it must <<|not >>end with {suffix}"
  fix: "pass a {flag} that <<ends|does not end>> with {suffix}"
  examples:
    - {holds: "true", flags: {"{flag}": "app{suffix}"}}
    - {holds: "false", flags: {"{flag}": "app{suffix}-other"}}

- kind: flag-contains
  about: An option's value contains some text.
  samples:
    - The deploy image must contain "@sha256:".
  slots: {flag: free_flag, part: each phrase}
  phrasings:
    clause: |
      <the_flag> (^contain|^include) {part}
  id: "{flag.name}-content"
  holds: "{flag.guard}{flag.cel}.contains({part.cel})"
  says: "{flag} <<contains|does not contain>> {part}"
  message: "{flag.name} is ${{flag.cel}}; it must <<|not >>contain {part}"
  fix: "pass a {flag} <<with|without>> {part}"
  examples:
    - {holds: "true", flags: {"{flag}": "a{part}z"}}
    - {holds: "false", flags: {"{flag}": "0"}}

- kind: label
  about: The command line sets a label, to a value that is not empty.
  samples:
    - All deploys must carry the labels team and env.
    - Warn about deploys without a team label.
  slots: {flag: pairs_flag, key: each key}
  phrasings:
    option: |
      <labels>
    thing: |
      <labels> set
    predicate: |
      ^be (labeled|labelled) with [(a|an)] {key} {flag=--labels}
      ^be tagged with <labels>
  fragments:
    labels: |
      [(the|a|an|both|both the)] {key} (label|labels) {flag=--labels}
      [(the|a|both|the following|these)] (label|labels) [(named|called|for|:)] {key} {flag=--labels}
  id: labels
  holds: "{key.cel} in {flag.cel} && {flag.cel}[{key.cel}] != ''"
  fails: "!({key.cel} in {flag.cel})"
  says: "the label {key} is <<set|missing>>"
  message: "the labels given are ${{flag.cel}}; <<required|not allowed>>: {key}"
  fix: "<<give {key} a value in one {flag} KEY=VALUE,... (a second {flag} replaces the first)|leave {key} out of {flag}>>"
  examples:
    - {holds: "true", flags: {"{flag}": "{key}=example"}}
    - {holds: "false"}

- kind: label-value
  about: The command line sets a label to the value named.
  samples:
    - Deploys to project acme-prod must have the label env=prod.
  slots: {flag: pairs_flag, pair: each pair}
  phrasings:
    option: |
      [(the|a)] (label|labels) {pair} {flag=--labels}
      [(the|a|an)] {pair} (label|labels) {flag=--labels}
      {flag:dashed_flag} {pair}
    predicate: |
      ^be (labeled|labelled) [with] {pair} {flag=--labels}
  id: "{flag.name}-{pair.key}"
  holds: "{pair.key_cel} in {flag.cel} && {flag.cel}[{pair.key_cel}] == {pair.value_cel}"
  says: "{flag} <<sets|does not set>> {pair}"
  message: "{flag} must <<|not >>set {pair}"
  fix: "<<add {pair} to|leave {pair} out of>> {flag}"
  examples:
    - {holds: "true", flags: {"{flag}": "{pair}"}}
    - {holds: "false", flags: {"{flag}": "{pair}-other"}}
