# Words that show what a sentence, an aside or a heading is doing. None of them makes a rule:
# they decide what is background, what may be set aside, and what has to be reported.

# A sentence with one of these looks like a rule, even in a story about the past.
obliging: >
  must mustn't shall should shouldn't required mandatory compulsory forbidden prohibited disallowed
  exempt exempted ought

# With one of these it looks like a rule, unless it is about the past.
limiting: >
  never always only cannot can't don't doesn't not no none nobody nothing neither nor without
  need needs require requires requirement expected supposed allowed permitted banned barred blocked refused
  rejected denied frozen limit limits limited cap caps capped maximum minimum max min most least
  except exception exceptions unless until excluding override overrides bypass waived
  every each before prior enforce enforced restricted gated isn't aren't won't
  block blocks halt halts stop stops abort aborts wait waits

permitting: may can fine ok okay allowed permitted free optional welcome safe anytime whenever unrestricted unlimited

# These tell a story. The second kind does only after "we" or "someone": "failed tests" tells none.
past: was were had did ago went took came broke blew saw happened noticed caused learned learnt previously historically
past_or_participle: got left ran made cost lost spent paid

imperatives: >
  add announce apply ask attach avoid be block build bump cap check choose commit configure confirm create
  declare define delete deny deploy disable do document enable ensure export fetch follow get give include
  install keep label leave let limit load lock make mark merge mount name notify open pass pin place
  prefer prevent promote provide publish pull push put record refuse reject release remember remove
  request require restrict review roll rotate run scale scan schedule send set ship sign size skip specify
  stay stick stop store tag take tell test think treat try turn update use verify wait warn watch write
  replace abort allow disallow forbid prohibit fail halt freeze enforce host expose pause hold post monitor

# The commands of agents-cli that look after a machine. Naming one is no sign of a rule.
housekeeping: install setup login info update extension

# What a rule can be about. A sentence that names one is no background, unless it is about the past.
topics:
  region: region regions eu europe european residency location locations
  branch: branch branches main master trunk
  tree: uncommitted committed clean dirty unclean checkout tree unpushed pushed stash
  time: >
    monday tuesday wednesday thursday friday saturday sunday weekday weekend hours freeze blackout
    window holiday holidays overnight night afternoon evening noon midnight
  size: memory ram cpu cpus vcpu vcpus instance instances replica replicas concurrency timeout warm scale scaling
  ci: ci ci/cd pipeline pipelines laptop laptops workstation manually
  approval: approval approve approves approved sign-off signoff permission go-ahead reviewed
  check: test tests lint linter scan scanner eval evals score coverage
  label: label labels labelled labeled
  image: image images digest digests registry tag tags tagged
  identity: account accounts identity root iam
  exposure: public publicly unauthenticated ingress internet
  secret: secret secrets credential credentials password passwords
  variable: variable variables
  ticket: ticket tickets

# In an aside, each of these may change what the rule says.
qualifying: >
  if when whenever while unless until till except excepting but however although though whereas provided
  too plus either likewise same also additionally
  ideally preferably usually generally mostly normally typically sometimes often occasionally roughly approximately
  maybe perhaps probably possibly temporarily temporary now soon later eventually initially yet currently
  planned proposed draft tbd todo deprecated obsolete outdated retired suspended lifted relaxed
  exempt exempted exception exceptions waived waivable waiver override overrides overridden bypass bypasses
  skip skips skipped ignore ignores ignored aside apart excluding excluded besides apply applies applied
  optional fine ok okay allowed permitted acceptable recommended preferred guideline advisory different differently

# An aside that is no clause is set aside only if it has one of these.
referring: >
  see cf cf. ref per adr rfc soc soc2 iso gdpr hipaa pci cis nist dpa section policy setting settings
  compliance legal audit auditors budget billing cost costs finance security residency quota latency
  incident postmortem post-mortem outage requirement contract contractual reasons enforced lesson
  non-negotiable mandatory required important critical hard strict seriously really period thanks sorry
  christmas holidays thanksgiving year-end reproducibility traceability auditability privilege availability redundancy

finite_verbs: >
  is are was were 's 're has have had do does did get gets got go goes went cost costs blew broke break breaks
  make makes made keep keeps take takes took pay pays paid want wants like likes hate hates hurt hurts
  know knows tell tells help helps mean means matter matters live lives rely relies depend depends use uses
  come comes conflict conflicts refuses rejects lists covers read reads need handle handles belong belongs move moves change changes leak leaks end ends check checks

# "(avoids cold starts)" gives a reason.
explaining: avoids prevents ensures saves reduces keeps protects guarantees eliminates catches stops helps makes

# A heading or a label with one of these narrows its rules in a way that cannot be checked.
narrowing: >
  hotfix hotfixes emergency emergencies urgent incident incidents break-glass breakglass rollback rollbacks
  exception exceptions exemption exemptions exempt legacy deprecated obsolete old former retired superseded archived
  proposed proposal proposals future planned upcoming ideas considering roadmap wishlist todo tbd
  optional recommended recommendations suggested suggestions tips hints preferred prefer nice ideally
  example examples sample mistakes anti-patterns antipatterns bad wrong troubleshooting
  canary canaries experimental experiments preview previews pilot prototypes batch regulated
  if when unless during while until after except first-time initial longer previously

# "Payments services" narrows a rule, where "all services" and "deploying agents" do not.
deployed_things: services agents workloads jobs apps applications deploys deployments releases projects teams team
wide_words: >
  a an the all any every each our your new of for to on and or about with ai coding cloud gcp google
  deploying shipping releasing running sizing scaling naming labelling labeling hosting securing configuring
  publishing building making managing operating approving scheduling tagging promoting gating where how why what when
  agent service safe secure agents-cli platform

# Under a heading or lead-in with one of these, whatever a list names is required.
demanding: >
  before prior checklist requirement requirements required require requires prerequisites preconditions pre-deploy
  pre-deployment pre-flight preflight pre-release must gates criteria conditions rules policy guardrails
  every ensure sure verify need needs

forbidding: never don't don'ts donts dont forbidden prohibited banned avoid disallowed no not
warning: warn warning warnings advisory advisories non-blocking soft
storytelling: background history context overview introduction why motivation rationale purpose about
coding_agents: claude cursor copilot codex gemini assistant assistants llm llms bots
