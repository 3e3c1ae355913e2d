# How phrasings compose into sentences. docs/extending-the-phrasebook.md explains the notation.
#
# A sentence is read as the situation that it forbids. Kinds of rule add their own lines to
# clause, predicate, thing, option, object, limit, cap, named_place, project_place,
# circumstance, moment and adjective.

phrases:
  sentence: |
    <statement>
    (for|on|in) <action> [,] <statement>
    (for|in|on) @<named_place> [,] <statement>
    (when|while|before) <doing> [,] <statement>
    to <do> [,] <statement>
    <when> @<situation> [, [then]] <statement>
    @<circumstance> , <statement>
    <statement> [,] (as a warning [only]|warning only|warn only|but only warn) %warn

  statement: |
    <prohibition>
    <requirement>
    <requirement> [,] <when> @<situation>
    <requirement> [,] (when|while) <doing>
    <requirement> for @<named_place>

  prohibition: |
    <ban>
    <ban> [,] <when> <situation>
    <ban> [,] (unless|until|except when|except if) ~<situation>
    <ban> [,] (except|other than) ~<modifier>
    <refuse> <action> (that|which) <predicates:plain>
    <refuse> <action> <predicate:ing>
    <refuse> <action> (whose|in which|for which) <clause:plain>
    <action> whose <clause:plain> <is_refused>
    <action> (that|which) <predicates:plain> <is_refused>
    <action> <predicate:ing> <is_refused>
    no <action> (may|can|should|shall|must|<is> allowed to) [ever] <predicate:base>
    no <action> (that|which) <predicates:plain>
    no <action> <predicate:ing>
    <never> <predicate:base> [(<for> <action>|<during>|to <action_name>)]
    [using|passing] <any_thing> <is_refused> [(<for> <action>|<during>)]
    <refuse> <any_thing> [(<for> <action>|<during>)]
    no <any_thing> [[<is>] <allowed>] (<for> <action>|<during>)
    <named_place> <is_refused> for <action>
    <named_place> (<is_refused> as (a|an)|<is> not an <allowed>) <action_name> (target|region)
    <named_place> <must_not> be deployed to {command=deploy}
    nothing (may|can|should) <be_done> @<modifiers>
    [there is (a|an)] <action_name> (freeze|blackout) [:] @<circumstance>
    <warn> <when> <situation> [(<for> <action>|<during>)]
    <warn> (on|for) <action> <when> <situation>
    <warn> unless ~<situation>
    <warn> (when|if|whenever|before) <doing>
    <warn> <when> (someone|anyone|you|we) <does>
    <warn> <when> (someone|anyone|you|we) (is|are) <doing>

  ban: |
    <refuse> <action>
    <refuse> to <do>
    (prevent|stop|block|keep) <action_name> from (going|running|being made) @<modifier>
    no <action> [[<is>] (allowed|permitted)]
    no <action> [<is>] (allowed|permitted) @<modifiers>
    <never> <do>
    [<anyone>] <must_not> <do>
    (nobody|no one) (may|can|should|is allowed to) <do>
    <action> <is_refused> [@<modifiers>]
    <action> <must_not> <happen> [@<modifiers>]
    <deployed> <must_not> <be_done> @<modifiers>
    <never> (run|use) {command} @<option>
    it is (forbidden|prohibited|not allowed|not permitted) to <do>

  requirement: |
    <action> ~<predicates:must|only>
    <action> <must> ~<base_predicates>
    <action> <requires> ~<needs>
    <action> <must> (have|meet) ~<clause:to>
    ~<clauses:must|only> [(<for> <action>|<during>|<before>)]
    ~<things> <is> (required|mandatory|needed) (<for> <action>|<during>|<before>)
    (require|demand|enforce|mandate) ~<needs> (<for> <action>|<during>|<before>)
    (require|force) <action> ~<predicate:to>
    (require|ensure|make sure|check|verify) [that] <action> ~<predicates:plain>
    (ensure|make sure|check|verify) [that] ~<clauses:plain> [(<for> <action>|<during>|<before>)]
    [(always|<anyone> <must>)] ~<predicate:base> [(<for> <action>|<during>|<before>)]
    <deployed> (<must>|<may_only>) <be_done> ~<modifier>
    <deployed> <may_only> <be_done> <when> ~<situation>
    <verb> ~<modifier> only
    <action> <must> (be|stay|remain) (in|within) ~<named_place>
    [the] <allowed> (regions|targets|projects) for <action> (<is> [:]|:) ~<named_place>
    only ~<named_place> <is> <allowed> as [a] <action_name> (region|regions|target|targets)
    (always|<anyone> <must>) <verb> ~<modifier>
    <only> <verb> (~<modifier>|~<object>)
    <only> <verb> @<project_place> ~<circumstance>
    <only> <do> <when> ~<situation>
    [<anyone> (may|can|must|should)] <do> only (~<modifier>|<when> ~<situation>)
    only <allow> <action_name> ~<modifier>
    only <allow> <action_name> @<project_place> ~<circumstance>
    only <allow> <action> (<when> ~<situation>|(that|which) ~<predicates:plain>)
    <allow> <action> only (~<modifier>|<when> ~<situation>)
    only <action_name> ~<modifier> <is> <allowed>
    only ~<adjective> <action_name> <is> <allowed>
    only ~<restriction> (<is> <allowed>|(may|can) be used) <for> <action>
    only ~<restriction> (may|can) <be_done>
    <action> (<is> only <allowed>|<is> <allowed> only|<may_only> <happen>|(may|can|must|should) <happen> only) (~<modifier>|<when> ~<situation>)
    <action> <must> <happen> ~<modifier>
    <action> (<is>|<must> be) (limited|restricted|confined) to (~<restriction>|~<limit>)
    <action> (<is>|<must> be) capped at ~<limit>
    <action> (may|can) (use|have|request|run|set|scale to) ~<allowance>
    <action> (may|can) only (use|have|request) ~<limit>
    (limit|restrict|confine) <action> to (~<restriction>|~<limit>)
    cap <action> at ~<limit>
    ~<cap> [(<for> <action>|<during>)]

  # What "only" and "limited to" can narrow something to.
  restriction: |
    %only <option>
    <named_place>

  # A choice that "may" permits is a rule only when it is an upper bound.
  allowance: |
    (at most|up to|no more than|a maximum of) <limit>
    <limit> at most

  needs: |
    <things>
    <clause:to>
    that <clauses:plain|base>
    %and <need> [,] and <need>
    %and <need> , <need> [,] and <need>
    no !<any_thing>

  need: |
    <thing>
    <option>
    <clause:to>

  situation: |
    <event>
    <event> [,] and [<when>] <event>
    %or <event> [,] or [<when>] <event>
    %or <event> , <event> [,] or <event>

  event: |
    <clause:plain>
    (<action>|it|they) <predicate:plain>
    (it is|it 's|today is) <moment>
    [you are|we are|you 're] <circumstance>
    not !<circumstance>

  clauses: |
    <clause>
    <clause> [,] and <clause>

  predicates: |
    <predicate>
    <predicate> [,] and <predicate>
    %or <predicate:plain> [,] or <predicate:plain>

  base_predicates: |
    <predicate:base> [,] and <predicate:base>

  predicate: |
    (^have|^include|^carry|^come with) (<things>|no !<any_thing>)
    (^use|^pass|^set|^specify|^request|^ask for|^supply|^provide|^run with|^be run with) (<options>|no !<options>)
    (^use|^target) only %only <option>
    ^target <named_place>
    ^keep <thing>
    (^lack|^omit|^be missing) !<things>
    <happens> <modifier>
    ^be <circumstance>

  clause: |
    there ^be (<things>|no !<any_thing>)
    <option> ^be (used|passed|given|present|specified|provided|set)
    <option> ^be (missing|absent|omitted) ! [(from|on) <action>]
    no !<option> ^be (used|passed|given|present|specified|provided|set)

  things: |
    <any_thing>
    %and [both] <one_thing> [,] and <one_thing>
    %and <one_thing> , <one_thing> [,] and <one_thing>

  any_thing: |
    <one_thing>
    %or [either] <one_thing> [,] (or|nor) <one_thing>

  one_thing: |
    <thing>
    <option>

  options: |
    <option>
    %and [both] <option> [,] and <option>
    %and <option> , <option> [,] and <option>
    %or [either] <option> [,] (or|nor) <option>

  modifiers: |
    <modifier> [<modifier>]
    %or <modifier> [,] or <modifier>

  modifier: |
    <place>
    <circumstance>
    with (<things>|no !<any_thing>)
    without !<things>
    without (setting|passing|specifying|using) !<options>
    (outside [of]|anywhere but|anywhere except|anywhere other than) !<named_place>
    (to|in|on) ((any|a) (region|target)|regions|targets|anything) (other than|but|except|outside [of]) !<named_place>
    (outside [of]|except on) !<moment>

  place: |
    (to|in|on|onto|into|against|for|targeting) <named_place>

  circumstance: |
    [(on|at|during|over)] <moment>

  # The command, as a noun, as a verb and as a gerund.
  action: |
    [<all>] [@<adjective>] <action_name> [@<modifiers>]
    [<all>] <action_name> (that|which) @<predicate:plain>
    <doing>

  action_name: |
    <command_noun>
    %union <command_noun> (and|or) <command_noun>

  command_noun: |
    [(new|agent|agents-cli)] (deploy|deploys|deployment|deployments) {command=deploy}
    deploying {command=deploy}
    (publish|publishes|publishing) [to gemini [enterprise]] {command=publish.gemini-enterprise}
    (new|scaffolded|newly created) [agent] (project|projects) {command=scaffold.create}
    (project creation|creating (a [new] project|[new] projects)) {command=scaffold.create}
    (grading|eval grading) {command=eval.grade}
    eval runs {command=eval.run}
    [(running|runs of)] {command} [(command|commands|runs)]

  do: |
    <verb> [@<object>] [@<modifiers>]

  verb: |
    <command_verb>
    %union <command_verb> (and|or) <command_verb>

  command_verb: |
    deploy [<it>] {command=deploy}
    publish [<it>] [to gemini [enterprise]] {command=publish.gemini-enterprise}
    create (a [new] project|[new] projects) {command=scaffold.create}
    (run|use) [the] {command} [command]

  doing: |
    (deploying [<it>] {command=deploy}|publishing [<it>] {command=publish.gemini-enterprise}) [@<modifiers>]
    (creating (a [new] project|[new] projects) {command=scaffold.create}|(running|using) [the] {command} [command]) [@<modifiers>]

  does: |
    (deploy|deploys) {command=deploy} [@<modifiers>]
    (publish|publishes) {command=publish.gemini-enterprise} [@<modifiers>]
    (run|runs) {command} [@<modifiers>]

  be_done: |
    be deployed [to] {command=deploy}
    be published {command=publish.gemini-enterprise}
    be (created|scaffolded) {command=scaffold.create}

  deployed: "[(an|a|the|all|every|our)] (agent|agents|service|services|code|project|projects)"

  during: |
    (when|while) <doing>
    at (deploy|deployment) time {command=deploy}

  before: |
    before (<action>|[(you|we|anyone)] [can] <do>|anyone <does>)
    [in order] to <do>

  # The start of a clause about one option: "the deploy region", "--memory for deploys".
  the_flag: |
    [(the|a|any|every|all)] [@<adjective>] [(<action_name> ['s]|deployed {command=deploy})] {flag} [(flag|option|value|setting|limit)]
    [the] [value of] {flag} [(flag|option|value|setting|limit)] (of|for|on|in|used by|used for) <action>
    (its|their|the value of) {flag}

  # "is at most", "exceeds" and the like. They fill the slot `comparison`.
  compares: |
    (^be|^stay|^remain) <than>
    (^exceed|^surpass|(^go|^rise) (above|over|beyond|past)) {comparison=above}
    (^fall|^drop|^go) (below|under) {comparison=below}
    (^reach|^meet|^meet or exceed|^reach or exceed) {comparison=at_least}
    (meets|reaches|equals) or exceeds {comparison=at_least} %plain
    <symbol> %plain

  than: |
    ((more|greater|higher|larger|bigger) than|above|over|in excess of|exceeding) {comparison=above}
    ((less|fewer|lower|smaller) than|below|under) {comparison=below}
    (at most|up to|a maximum of|no (more|greater|higher|larger|bigger) than|(less|lower) than or equal to|at or below|within) {comparison=at_most}
    (at least|a minimum of|no (less|fewer|lower|smaller) than|(greater|more|higher) than or equal to|at or above) {comparison=at_least}
    <symbol>

  symbol: |
    GT {comparison=above}
    LT {comparison=below}
    (LE|≤) {comparison=at_most}
    (GE|≥) {comparison=at_least}

  or_more: |
    or (more|higher|greater|above|over|better) {comparison=at_least}
    or (less|fewer|lower|below|under|smaller) {comparison=at_most}

  happen: (happen|occur|run|proceed|go|go ahead|go out|come|originate|start|take place|be (made|done|run|performed|started|created|triggered))
  happens: (^happen|^occur|^run|^go|^come|^originate|^start|^take place|^be (made|done|run|performed|started|created|triggered|attempted|deployed|sent))
  refuse: |
    (refuse|block|reject|deny|forbid|prohibit|prevent|disallow|stop|ban|fail|abort|halt|freeze)
    <never> <allow>
    (<warn>|flag) [(about|on|for|against)] %warn
  warn: |
    ([(only|just)] warn [(me|us|users|the user)] [[,] but (do not|don't) block [,]]|(show|print|give|issue|emit|raise|log) a warning) %warn
  is_refused: |
    (<is>|<must> be|will be|get|gets) (refused|blocked|rejected|denied|forbidden|prohibited|disallowed|banned|stopped|frozen|off limits|off-limits)
    (<is> (not|never)|isn't|aren't) <allowed>
    [<must>] (fail|fails)
    [<must>] (warn|warns|(get|gets|trigger|triggers|produce|produces|raise|raises) a warning) %warn
  never: (never|do not|don't|do not ever|don't ever)
  only: (only|only ever|<anyone> <may_only>|we only)
  allow: (allow|permit|accept)
  allowed: (allowed|permitted|accepted)
  requires: |
    (require|requires|need|needs|demand|demands|must require|should require)
  is: (is|are)
  all: (all|any|every|each|a|an|the|all the)
  anyone: (you|we|teams|developers|engineers|everyone|users)
  it: (anything|agents|an agent|the agent|code|services|the service)
  when: (when|if|whenever|while|where|once|as long as|provided [that])
  for: (for|on|in|with|of|during)
  must: (must|should|shall|has to|have to|needs to|need to|<is> required to) [always]
  must_not: |
    (must|should|shall|may|can) (not|never)
    (mustn't|shouldn't|cannot|can't) [ever]
    (<is> (not|never)|isn't|aren't) <allowed> to
  may_only: |
    (may|can|must|should|shall) only [ever]
    <is> (only <allowed> to|<allowed> to only)

# What may stand before a verb, by mood and by the form that the verb then takes.
auxiliaries:
  - {mood: plain, form: present, words: "[currently]"}
  - {mood: plain, form: base, words: "(would|will|(does not|do not|doesn't|don't|would not|fails to|fail to) !)"}
  - {mood: plain, form: ing, words: "(<is> [not !]|(isn't|aren't) !)"}
  - {mood: must, form: base, words: "(<must>|<must_not> !)"}
  - {mood: only, form: base, words: "<may_only>"}
  - {mood: to, form: base, words: "(to|(not to|to not) !)"}
  - {mood: base, form: base, words: ""}
  - {mood: ing, form: ing, words: "[not !]"}

# The forms that adding -s or -ing does not give. `!` marks a negative one.
irregular_verbs:
  be: {present: "(is|are|has been|have been|(is not|are not|isn't|aren't|has not been|have not been|hasn't been) !)", ing: being}
  have: {present: (has|have), ing: having}
  go: {present: (goes|go), ing: going}
  run: {ing: running}
  set: {ing: setting}
  drop: {ing: dropping}
  omit: {ing: omitting}
  occur: {ing: occurring}
  begin: {ing: beginning}

# The values of the slot type `comparison`. `below`, `equal` and `above` say whether it holds there.
comparisons:
  above: {op: ">", not_op: "<=", says: more than, not_says: at most, when: after, below: "false", equal: "false", above: "true"}
  below: {op: "<", not_op: ">=", says: less than, not_says: at least, when: before, below: "true", equal: "false", above: "false"}
  at_most: {op: "<=", not_op: ">", says: at most, not_says: more than, when: up to, below: "true", equal: "true", above: "false"}
  at_least: {op: ">=", not_op: "<", says: at least, not_says: less than, when: from, below: "false", equal: "true", above: "true"}
