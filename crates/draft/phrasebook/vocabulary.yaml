# What may fill a slot. Being strict here is what keeps the phrasebook from guessing: in
# "the service name must be short", `short` must not be taken for a name.

# Slot types that take one word. `bare` is for a word as it stands, `quoted` for one in quotes
# or a code span. `other` lists values for examples that the rule does not name.
word_types:
  value:
    bare: '^[\w@./:+-]*[\d@./:_-][\w@./:+-]*$'
    quoted: '^[^*]+$'
    other: [something-else]
  text:
    bare: '^[\w@./:+-]*[\d@./:_-][\w@./:+-]*$'
    quoted: '^[^*]+$'
  # Without its closing slash, example.com/acme would also let in example.com/acme-evil.
  folder:
    bare: '^[\w.:-]+(/[\w.-]+)*/$'
    quoted: '^[\w.:-]+(/[\w.-]+)*/$'
  word:
    bare: '^\w[\w-]*$'
    quoted: '.'
  phrase:
    quoted: '.'
  region:
    bare: '(?i)^(global|(africa|asia|australia|europe|me|northamerica|southamerica|us)-(central|east|west|(north|south)(east|west)?)\d+)$'
    quoted: '(?i)^(global|[a-z]+-[a-z]+\d+)$'
    other: [asia-south1, us-west4, europe-north1]
  project:
    bare: '^[a-z][a-z0-9]*[\d-][a-z0-9-]*$'
    quoted: '^[a-z][a-z0-9.:-]*$'
    other: [another-project, a-third-project]
  project_word:
    bare: '^[a-z][a-z0-9-]*$'
    quoted: '^[a-z][a-z0-9.:-]*$'
    other: [another-project, a-third-project]
  branch:
    bare: '^\w[\w./-]*$'
    quoted: '^\w[\w./-]*$'
    other: [some-feature, another-feature]
  usual_branch:
    bare: '^(main|master|trunk|develop)$'
    other: [some-feature]
  branch_pattern:
    bare: '^[\w./*-]+$'
    quoted: '^[\w./*-]+$'
    other: [some-feature, x/some-feature]
  file:
    bare: '(?i)^(([\w.-]+/)*([\w.-]*\.(md|txt|rst|pdf|html|xml|json|sarif|spdx|ya?ml|toml|csv|tsv|lock|cfg|ini|py|sh|tf|tfvars|env|pem|key|sig|log)|\.[a-z][\w.-]*|(?-i:Dockerfile|Makefile|LICENSE|NOTICE|CODEOWNERS|OWNERS)))$'
    quoted: '^([\w.-][\w. -]*/)*([\w.-][\w. -]*\.[A-Za-z]\w*|\.\w[\w.-]*|Dockerfile|Makefile|LICENSE|NOTICE|CODEOWNERS|OWNERS)$'
  path:
    bare: '^[\w.-]*[./A-Z][\w./-]*$'
    quoted: '^[\w.-][\w./ -]*$'
  # The paths in rules about agents.
  rule_path:
    bare: '^(~/)?([\w.*/-]*[./*][\w.*/-]*|Dockerfile|Makefile|LICENSE|CODEOWNERS)$'
    quoted: '^(~/)?[\w.*/@+-][\w.*/@+ -]*$'
  rule_folder:
    bare: '^(~/)?[\w.*/-]*/[\w.*/-]*$'
    quoted: '^(~/)?[\w.*/@+ -]*/[\w.*/@+ -]*$'
  folder_name:
    bare: '^(~/)?[\w./-]+$'
    quoted: '^(~/)?[\w./@+ -]+$'
  data_file:
    bare: '(?i)^([\w.-]+/)*[\w.-]+\.(json|ya?ml|toml)$'
    quoted: '(?i)^([\w. -]+/)*[\w. -]+\.(json|ya?ml|toml)$'
  field:
    bare: '^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)*$'
    quoted: '^[A-Za-z_][\w -]*(\.[A-Za-z_][\w -]*)*$'
  percent_field:
    bare: '(?i)^[a-z_][\w.-]*$'
    quoted: '(?i)^[a-z_][\w.-]*$'
    having: '(?i)(percent|pct)[^.]*$'
  key:
    bare: '^[A-Za-z][\w-]*$'
    quoted: '^[A-Za-z][\w./-]*$'
  pair:
    bare: '^[A-Za-z][\w-]*=[\w.-]+$'
    quoted: '^[A-Za-z][\w-]*=[\w.-]+$'
  variable:
    bare: '^\$?[A-Z][A-Z0-9_]+$'
    quoted: '^\$?[A-Za-z_]\w*$'
  plain_variable:
    bare: '^(\$[A-Z][A-Z0-9_]+|CI|[A-Z][A-Z0-9]*_[A-Z0-9_]+)$'
    quoted: '^(\$[A-Z][A-Z0-9_]+|CI|[A-Z][A-Z0-9]*_[A-Z0-9_]+)$'
  metric:
    bare: '^[a-z][\w-]*$'
    quoted: '^\w[\w./ -]*$'
  plain_metric:
    bare: '^[a-z][a-z0-9]*_\w+$'
    quoted: '^[a-z][a-z0-9]*_\w+$'
  boolean:
    bare: '^(true|false)$'
    quoted: '^(true|false)$'

# Words that describe a value rather than name one. In quotes they are names like any other.
never_a_name: |
  (?ix) ^( a|an|the|this|that|these|those|its|their|our|your|my|any|anything|all|each|every|everything
  |some|something|no|none|nothing|not|and|or|nor|but|both|either|other|others|another|same|such|it|them
  |is|are|be|to|of|in|on|at|for|from|with|without|by|as|if|when|unless|except|than|only|also|too|yet
  |zero|one|two|three|four|five|six|seven|eight|nine|ten|half|double|twice|many|few|several|more|most|least
  |latest|last|newest|recent|current|previous|default|new|old|first|right|correct|wrong|proper|valid|invalid
  |appropriate|relevant|standard|usual|required|mandatory|necessary|missing|empty|extra|unknown|known
  |approved|allowed|protected|unprotected|trusted|reviewed|signed|listed|named|called|set|given|following
  |parent|home|root|working|project|top|top-level
  |mean|average|overall|total|minimum|eval|git|local|remote|resource|value|values|field|fields|score|label|labels
  |branch|branches|project|projects|region|regions|variable|variables|file|deploy|deploys|deployment|deployments
  |\w{4,}(?-i:ly) |(non|well|pre|self)-.* |.*-(approved|managed|owned|specific|compliant|based|only|case|like|defined|provided|scoped|grade|ready|facing|level) )$

# The word type that an option's values have, where it is not `value`.
option_values:
  region: region
  project: project
  project_id: project
  dev_project: project
  staging_project: project
  prod_project: project

# Other ways to say an option's name. Its own name, with spaces for hyphens, always works.
option_words:
  --deployment-target: [target, targets, deployment targets]
  --region: [regions, gcp region]
  --project: [projects, gcp project, google cloud project, project id, target project]
  --max-instances: [max instance, maximum instance, maximum instances, max instance count, maximum instance count, maximum number of instances, max number of instances]
  --min-instances: [min instance, minimum instance, minimum instances, min instance count, minimum instance count, minimum number of instances, min number of instances]
  --cpu: [cpus, vcpu, vcpus, cores, cpu cores, cpu count]
  --memory: [ram]
  --timeout: [request timeout]
  --image: [images, container image, container images, docker image, image name, image uri]
  --service-account: [service accounts]
  --service-name: [service names]
  --cicd-runner: [ci runner, ci/cd runner]

# The options whose plain name means "this option is given". "Secrets" and "a dry run" do not.
options_by_presence: [--service-account, --service-name, --iap, --agent-identity, --network-attachment, --cluster-name]

# Other ways to say a choice. Its own name, with spaces for `_` or `-`, always works.
choice_words:
  agent_runtime: [agent engine]
  cloud_run: [cloudrun, google cloud run]
  gke: [google kubernetes engine]
  google_cloud_build: [cloud build]

# A command without backticks starts with one of these programs, or one that the guard knows.
programs: |
  agents-cli adk pip pip3 cargo make curl wget sudo ssh scp vercel firebase twine gradle mvn

# Programs whose names are ordinary words after "run" or "use".
also_english: |
  at batch test true false script time watch command env find file more less last who which type
  help date id free sleep wait patch install update service screen sort head tail cut paste fold

# The words that may follow the program, apart from options and absolute paths.
command_words: |
  add amend app apply auth branch build builds cancel checkout cherry-pick clean clone cloudformation
  clusters commit compose compute config container cordon cp create db delete deploy destroy down
  drain drop ec2 edit eval exec export extension fetch filter-branch functions get iam image images
  import infra init install instances kill list login logout logs main master merge migrate mv
  namespace origin patch pr projects prune publish pull push rb rds rebase release remove repo reset
  restart restore rm rmi rollback rollout run s3 scale secret secrets services set sql stash state
  stop sync system tag taint terminate-instances uninstall unpublish up update upgrade upload volume
  workspace
