# Format version 1, with every key. It must stay readable, and keep its meaning, in every release.
version: 1
name: Sample
description: One of everything.
rationale: Kept as a test.

rules:
  - id: budget
    source: Refuse deploys when spent in budget.json exceeds limit.
    means: Blocks deploy when spent is more than limit.
    commands: [deploy]
    level: block
    when: flags.region != 'us-west1'
    require: data('budget.json').spent <= data('budget.json').limit
    message: spent is ${data('budget.json').spent}
    fix: spend less
    waivable: false
    override_flag: --force
    override_source: Passing --force skips the budget.
    examples:
      - expect: block
        run: deploy
        at: 2026-03-06T14:30:00Z
        env: {TEAM: ml}
        git: {branch: main, dirty: true}
        files:
          budget.json: '{"spent": 2, "limit": 1}'
      - expect: allow
        run: deploy
        files:
          budget.json: '{"spent": 1, "limit": 1}'
    drafted: phrasebook 0123456789ab

  - id: scan
    commands: [create]
    level: warn
    script:
      tools: [scanner]
      timeout_seconds: 30
      bash: scanner .
    examples:
      - {expect: warn, run: create x, tools: {scanner: exit 1}}
      - {expect: allow, run: scaffold create x, tools: {scanner: exit 0}}

agent_rules:
  - id: agent-infra
    source: Agents must ask before touching the infrastructure.
    level: ask
    run: [terraform apply]
    edit: [infra/]
    read: ["*.tfstate"]
    stops: [terraform apply -auto-approve]
    allows: [terraform plan]
    drafted: model 0123

added_commands:
  - {name: report, source: Add a report., description: Prints it., bash: cat budget.json, drafted: model 0123}

not_enforced:
  - {source: Be kind., reason: no fact shows it}

data:
  budget.json: '{"spent": 2, "limit": 1}'

cli:
  version: "1.11.0"
  commands:
    deploy:
      read_only: [--list, --status]
      options:
        project: {names: [--project], type: name, fallback: [{env: GOOGLE_CLOUD_PROJECT}, {unknown: gcloud's settings}]}
        region: {names: [--region], type: name, fallback: [{manifest: region}, {default: us-east1}]}
        deployment_target: {names: [--deployment-target, -d], type: text, choices: [agent_runtime, cloud_run, gke], fallback: [{manifest: create_params.deployment_target}]}
        agent_identity: {names: [--agent-identity], opposites: [--no-agent-identity], type: switch}
        env_vars: {names: [--env-vars, --update-env-vars], type: variables}
        memory: {names: [--memory], type: quantity, fallback: [{default: 4Gi}]}
        max_instances: {names: [--max-instances], type: number, fallback: [{default: "10"}]}
        service_name: {names: [--service-name], type: text}
        labels: {names: [--labels, --update-labels], type: pairs}
        remove_labels: {names: [--remove-labels], type: list}
        dry_run: {names: [--dry-run, -n], type: switch}
        list: {names: [--list], type: switch}
        status: {names: [--status], type: switch}
    scaffold.create:
      aliases: [create]
      options:
        project_name: {type: text}
        agent_directory: {names: [--agent-directory, -dir], type: text}
        deployment_target: {names: [--deployment-target, -d], type: text, fallback: [{switch: --yes, gives: agent_runtime}, {unknown: a prompt}]}
        "yes": {names: [--yes, -y], type: switch}
    eval.grade:
      options:
        traces: {names: [--traces], type: text}
    eval.run:
      runs: [eval.generate, eval.grade]
      options:
        header: {names: [--header, -H], type: repeated}
  others: [login, eval.generate]
