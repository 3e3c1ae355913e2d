# Drafted from policy.md, sha256:0e1b48e385770111
# Rules drafted from the policy beside this file. Review and commit them.
# Your edits, examples and own rules are kept when the policy is drafted again.
version: 3

extends:
  - layer: acme
    source: https://git.example.com/acme#v1
    commit: 6b2fd31c527cb187d2cb6e47bd717750c5078c78
    digest: sha256:0e09e045728bb925c6c674c63dbd8753f8270131757682e48ec41dacaf434f9b
    approvers:
      - lead@example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHzm2zcY0F7Qu4ijM0dqWhkK0Ch1R7rPshjdqQxTKjSV
    definitions:
      environments:
        production:
          projects: [shop-prod]
        staging:
          projects: [shop-stg]

waiver_limits:
  - id: acme/waivers
    source: Waivers last at most 7 days, and need an approver.
    at_most: 7d
    needs_approver: true
    drafted: phrasebook

rules:
  - id: acme/memory
    source: Memory is capped at 8Gi.
    means: Blocks deploy when --memory is more than 8Gi.
    commands: [deploy]
    level: block
    require: flags.memory <= quantity('8Gi')
    message: memory is ${flags.memory}; it must be at most 8Gi
    fix: pass a --memory of at most 8Gi
    examples:
      - expect: allow
        run: deploy --memory 7Gi
      - expect: allow
        run: deploy --memory 8Gi
      - expect: block
        run: deploy --memory 9Gi
    drafted: phrasebook 487ee7cbf3d6f56aa4d6fc1c

  - id: acme/production-staging-first
    source: Before deploying to production, the same commit must already have been deployed to staging.
    context: production is project shop-prod; staging is project shop-stg
    means: Blocks deploy when the environment is production (project shop-prod), and the commit has not been deployed to staging (project shop-stg).
    commands: [deploy]
    level: block
    when: flags.project == 'shop-prod'
    require: git.deployed_to.exists(project, project == 'shop-stg')
    message: this commit must have been deployed to staging
    fix: deploy this commit to staging first; if another machine did, name its log in GATEWRIGHT_RECORDS
    examples:
      - expect: allow
        run: deploy --project shop-prod
        git: {branch: main, deployed_to: [shop-stg]}
      - expect: block
        run: deploy --project shop-prod
        git: {branch: main}
      - expect: allow
        run: deploy --project elsewhere-0
        git: {branch: main}
    drafted: phrasebook d998e7cb10e15a725edf1c78

  - id: region
    source: Only deploy to europe-west1.
    means: Blocks deploy when --region is not europe-west1.
    commands: [deploy]
    level: block
    require: flags.region == 'europe-west1'
    message: "region is ${flags.region}; allowed: europe-west1"
    fix: pass --region europe-west1
    examples:
      - expect: allow
        run: deploy --region europe-west1
      - expect: block
        run: deploy --region asia-south1
    drafted: phrasebook 0635e7cb5b0eb33ba3b8

agent_rules:
  - id: acme/no-terraform-destroy
    source: Agents must never run terraform destroy.
    level: block
    run: [terraform destroy]
    stops:
      - terraform destroy
    allows:
      - echo 'terraform destroy'
    drafted: phrasebook 51d5

# How agents-cli reads its options. Drafting rewrites this part.
cli:
  version: "1.11.0"
  commands:
    deploy:
      read_only: [--list, --status]
      options:
        project: {names: [--project], type: name, fallback: [{env: GOOGLE_CLOUD_PROJECT}, {unknown: gcloud's settings}]}
        region: {names: [--region], type: name, fallback: [{manifest: region}, {default: us-east1}]}
        memory: {names: [--memory], type: quantity, fallback: [{default: 4Gi}]}
        service_name: {names: [--service-name], type: text, fallback: [{manifest: name}, {default: agent}]}
        list: {names: [--list], type: switch}
        status: {names: [--status], type: switch}
