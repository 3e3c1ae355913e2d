//! What the fake Google APIs answer. Everything is enabled, permitted and done at once.

use serde_json::{Value, json};

use super::{Cloud, PROJECT_NUMBER, TOKEN};

const ENGINE_ID: &str = "1234567890123456789";

/// The status and body, or `None` for a call that is not known.
pub fn answer(
    cloud: &Cloud,
    method: &str,
    url: &str,
    body: Option<&Value>,
) -> Option<(u16, Value)> {
    let (host, path) = url.strip_prefix("https://")?.split('?').next()?.split_once('/')?;
    // A regional host is named as in `us-east1-run`.
    let api = host.strip_suffix(".googleapis.com")?.rsplit('-').next()?;
    let path: Vec<&str> = path.split('/').collect();
    let reply = match (method, api, path.as_slice()) {
        ("POST", "oauth2", ["token"]) => json!({"access_token": TOKEN, "expires_in": 3600}),
        ("POST", "aiplatform" | "cloudresourcemanager" | "iam", [.., last])
            if last.ends_with(":testIamPermissions") =>
        {
            body?.clone()
        }
        ("GET", "serviceusage", [_, "projects", _, "services", _])
        | ("GET", "secretmanager", [_, "projects", _, "secrets", _, "versions", _]) => {
            json!({"state": "ENABLED"})
        }
        ("GET", "run", [_, "projects", _, "locations", _, "services", _]) => {
            return Some((if cloud.existing { 200 } else { 404 }, json!({})));
        }
        (
            _,
            "aiplatform",
            [_, "projects", project, "locations", region, "reasoningEngines", rest @ ..],
        ) => agent_runtime(cloud, method, &format!("projects/{project}/locations/{region}"), rest)?,
        _ => return None,
    };
    Some((200, reply))
}

fn agent_runtime(cloud: &Cloud, method: &str, parent: &str, rest: &[&str]) -> Option<Value> {
    let id = rest.first().unwrap_or(&ENGINE_ID);
    let name = format!("{parent}/reasoningEngines/{id}");
    // The CLI grants roles only to an identity of this form.
    let identity =
        format!("agents.global.proj-{PROJECT_NUMBER}.system.id.goog/resources/aiplatform/{name}");
    let engine = json!({"name": name, "displayName": cloud.service, "spec": {"effectiveIdentity": identity}});
    match (method, rest) {
        ("GET", []) => {
            Some(json!({"reasoningEngines": Vec::from_iter(cloud.existing.then_some(engine))}))
        }
        ("GET", [_]) => Some(engine),
        ("POST", []) | ("PATCH", [_]) | ("GET", [_, "operations", _]) => {
            Some(json!({"name": format!("{name}/operations/1"), "done": true, "response": engine}))
        }
        _ => None,
    }
}
