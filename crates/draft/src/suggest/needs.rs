//! The policies that a project may need, and how much. Each is a sentence of the phrasebook.

use gatewright_rules::facts::{dockerfile, dotenv, evals, manifest};

use super::survey::{Evidence, Found, Survey};

const EVAL_CONFIGS: [&str; 2] = ["tests/eval/eval_config.yaml", "eval/eval_config.yaml"];
const REGION: &str = r#"^\s*region\s*[:=]\s*["']?([a-z]+-[a-z]+\d+)"#;

pub struct Need {
    /// From 100, for harm that is being done now, down to good housekeeping.
    pub urgency: u8,
    pub sentence: String,
    pub why: &'static str,
    pub evidence: Vec<Evidence>,
    /// The flags of a deploy that the sentence applies to.
    pub flags: Vec<String>,
}

/// `None` without evidence.
fn need(
    urgency: u8,
    sentence: impl Into<String>,
    why: &'static str,
    evidence: Vec<Evidence>,
) -> Option<Need> {
    (!evidence.is_empty()).then(|| Need {
        urgency,
        sentence: sentence.into(),
        why,
        evidence,
        flags: Vec::new(),
    })
}

fn each(found: &[Found], note: impl Fn(&str) -> String) -> Vec<Evidence> {
    found.iter().map(|found| found.because(note(&found.caught))).collect()
}

pub fn all(survey: &Survey) -> Vec<Need> {
    let finders = [
        secrets, root_user, eval_score, runbook, ingress, regions, branch, instances, clean_tree,
        owner,
    ];
    finders.into_iter().filter_map(|find| find(survey)).collect()
}

fn target(survey: &Survey) -> Option<Found> {
    survey.search(&[manifest::FILE], r#"deployment_target:\s*["']?(\w+)"#).pop()
}

fn secrets(survey: &Survey) -> Option<Need> {
    let variables = dotenv::parse(&survey.text(dotenv::FILE));
    let about = |variable: &dotenv::Variable, note: &str| {
        Evidence::new(dotenv::FILE, variable.line, format!("{} {note}", variable.name))
    };
    let found: Vec<Evidence> = variables
        .iter()
        .filter(|variable| variable.is_secret())
        .map(|variable| about(variable, "holds a secret"))
        .collect();
    let (urgency, evidence) = match found.is_empty() {
        true => (
            70,
            variables
                .iter()
                .take(1)
                .map(|variable| about(variable, "is deployed, as any key added here would be"))
                .collect(),
        ),
        false => (100, found),
    };
    need(
        urgency,
        "Refuse deploys when .env contains secrets.",
        "deploy ships all of .env as plain variables, which anyone who can view the service can read",
        evidence,
    )
}

fn root_user(survey: &Survey) -> Option<Need> {
    let image = dockerfile::parse(&survey.text(dockerfile::FILE)).ok()?;
    let (urgency, note) = match image.runs_as_root() {
        Ok(false) => (20, format!("the container runs as {}; a rule keeps it so", image.user)),
        _ => (90, "this stage sets no USER other than root".to_owned()),
    };
    let evidence = vec![Evidence::new(dockerfile::FILE, image.line, note)];
    need(
        urgency,
        "Refuse deploys when the Dockerfile runs as root.",
        "an agent that is tricked into running code has all the rights of its container",
        evidence,
    )
}

fn eval_score(survey: &Survey) -> Option<Need> {
    let graded = evals::latest(survey.world).ok().and_then(|results| {
        let metric = (*results.metrics().first()?).to_owned();
        let score = results.figure(&metric, "mean_score").ok()?.as_f64()?;
        let line = survey
            .search(&[&results.path], &regex::escape(&format!("\"{metric}\"")))
            .pop()
            .map_or(1, |found| found.line);
        Some((
            Evidence::new(&results.path, line, format!("{metric} scored {score}")),
            metric,
            score,
        ))
    });
    let configured = survey
        .search(&EVAL_CONFIGS, r#"^metrics_to_run:\s*[-\[]\s*["']?([\w-]+)"#)
        .into_iter()
        .next();
    let metric = graded
        .as_ref()
        .map(|(_, metric, _)| metric)
        .or(configured.as_ref().map(|found| &found.caught))?;
    let metric_code: Vec<String> =
        survey.world.list("tests/eval").iter().map(|name| format!("tests/eval/{name}")).collect();
    let is_out_of_five = match &graded {
        Some((_, _, score)) if *score > 0.0 => *score > 1.0,
        _ => {
            metric.starts_with("custom")
                && !survey.search(&metric_code, r"\b1(-| to )5\b").is_empty()
        }
    };
    let sentence = format!(
        "Deploys require the latest eval score for `{metric}` to be at least {}.",
        if is_out_of_five { "4" } else { "0.8" }
    );
    let is_read = !survey.search(&survey.ci_files, "mean_score|grade_results").is_empty();
    let mut evidence = each(configured.as_slice(), |metric| {
        format!(
            "{metric} is graded{}",
            if is_read { "" } else { ", and no pipeline reads its score" }
        )
    });
    evidence.extend(graded.map(|(evidence, ..)| evidence));
    need(
        if is_read { 30 } else { 80 },
        sentence,
        "eval grade exits 0 whatever the score, so a worse agent deploys like a better one; set the bar to suit the metric",
        evidence,
    )
}

fn runbook(survey: &Survey) -> Option<Need> {
    let named =
        survey.search(&survey.terraform_files, r#"^\s*prod_project_id\s*=\s*"([a-z][a-z0-9-]+)""#);
    let found = named.into_iter().find(|found| !found.caught.starts_with("your-"))?;
    let sentence = format!(
        "Deploys to project `{}` require docs/RUNBOOK.md to exist and mention \"rollback\".",
        found.caught
    );
    let need = need(
        60,
        sentence,
        "whoever is on call needs to know how to undo a deploy",
        vec![found.because("this is the production project")],
    )?;
    Some(Need { flags: vec!["--project".to_owned(), found.caught], ..need })
}

fn ingress(survey: &Survey) -> Option<Need> {
    let target = target(survey).filter(|target| target.caught == "cloud_run")?;
    let mut evidence =
        vec![target.because("Cloud Run takes traffic from anywhere unless told otherwise")];
    evidence.extend(each(&survey.search(&survey.terraform_files, "INGRESS_TRAFFIC_ALL"), |_| {
        "ingress is open to all".to_owned()
    }));
    let sentence =
        "Cloud Run deploys must use --ingress internal or internal-and-cloud-load-balancing.";
    need(
        55,
        sentence,
        "an agent that only your own systems call need not face the internet",
        evidence,
    )
}

fn regions(survey: &Survey) -> Option<Need> {
    let mut found = survey.search(&[manifest::FILE], REGION);
    found.extend(survey.search(&survey.terraform_files, REGION));
    let regions: indexmap::IndexSet<&str> =
        found.iter().map(|found| found.caught.as_str()).collect();
    let sentence = format!(
        "Only deploy to {}.",
        gatewright_rules::words::listing(&Vec::from_iter(&regions), "or")
    );
    need(
        if regions.len() > 1 { 65 } else { 50 },
        sentence,
        "one --region moves the agent and its data to another country",
        each(&found, |region| format!("the region is {region}")),
    )
}

fn branch(survey: &Survey) -> Option<Need> {
    let deploys = survey.search(&survey.ci_files, r"agents-cli\S* deploy");
    let pipelines: Vec<&str> = deploys.iter().map(|found| found.file.as_str()).collect();
    let trigger = survey
        .search(&pipelines, r#"push:\s*branches:\s*[-\[]\s*["']?(\w[\w./-]*)["']?\]?\s*$"#)
        .into_iter()
        .next()?;
    let sentence = format!("Only deploy from the `{}` branch.", trigger.caught);
    need(
        45,
        sentence,
        "the pipeline deploys reviewed code, but a laptop can deploy any branch",
        vec![trigger.because("the pipeline deploys this branch")],
    )
}

fn instances(survey: &Survey) -> Option<Need> {
    target(survey).filter(|target| target.caught != "gke")?;
    let found = survey.search(&survey.terraform_files, r"^\s*max_instance(?:s|_count)\s*=\s*(\d+)");
    let most = found.iter().filter_map(|found| found.caught.parse::<u32>().ok()).max()?;
    let evidence = each(&found, |count| format!("Terraform allows {count} instances"));
    need(
        40,
        format!("Deploys must not use more than {most} max instances."),
        "one flag can raise the cost past what was planned",
        evidence,
    )
}

fn clean_tree(survey: &Survey) -> Option<Need> {
    survey.world.git_changes().ok()?;
    let evidence =
        vec![target(survey)?.because("deploy builds from the folder, not from a commit")];
    need(
        35,
        "Refuse deploys when there are uncommitted changes.",
        "what runs should be a commit that can be found again",
        evidence,
    )
}

fn owner(survey: &Survey) -> Option<Need> {
    let target = target(survey)
        .filter(|target| ["cloud_run", "agent_runtime"].contains(&target.caught.as_str()))?;
    let unlabelled = survey
        .search(&survey.ci_files, "owner=")
        .is_empty()
        .then(|| target.because("this target takes labels, and no pipeline sets an owner"));
    need(
        25,
        "Warn when a deploy has no owner label.",
        "costs and incidents need a team to go to",
        Vec::from_iter(unlabelled),
    )
}
