//! Answers the requests for tools and prompts.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use gatewright_executor::{Cancel, Controls, Executor, PreparedCall, Response, ToolSpec};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, GetPromptRequestParams,
    GetPromptResponse, Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::approval::{self, Waiting};
use crate::prompts::{self, Prompt};

pub struct Server {
    /// Running calls hold it for reading, so taking it for writing waits for them all.
    pub executor: Arc<RwLock<Executor>>,
    prompts: prompts::Source,
    waiting: Mutex<Waiting>,
    observe: fn(&Response),
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    pub fn new(executor: Executor, prompts: prompts::Source, observe: fn(&Response)) -> Self {
        Self { executor: Arc::new(executor.into()), prompts, waiting: Mutex::default(), observe }
    }

    fn prompts(&self) -> impl Iterator<Item = Prompt> {
        (self.prompts)(&shared(&self.executor).tools()).into_iter()
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn run(
        &self,
        call: PreparedCall,
        approved: Option<bool>,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (executor, controls) = (Arc::clone(&self.executor), Controls::default());
        let _cancel = CancelOnDrop(controls.cancel.clone());
        if context.ct.is_cancelled() {
            controls.cancel.cancel();
        }
        let work =
            tokio::task::spawn_blocking(move || shared(&executor).run(call, approved, &controls));
        match context.ct.run_until_cancelled(work).await {
            Some(response) => self.reply(&response.map_err(internal)?),
            None => Err(internal("the call was cancelled")),
        }
    }

    fn reply(&self, response: &Response) -> Result<CallToolResponse, ErrorData> {
        (self.observe)(response);
        let result = if response.success {
            CallToolResult::structured
        } else {
            CallToolResult::structured_error
        };
        Ok(result(serde_json::to_value(response).map_err(internal)?).into())
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("gatewright", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = shared(&self.executor).tools();
        Ok(ListToolsResult::with_all_items(tools.into_iter().map(describe).collect()))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(self.prompts().map(Prompt::describe).collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompt = self.prompts().find(|prompt| prompt.name == request.name);
        let prompt = prompt.ok_or_else(|| unknown("prompt", &request.name))?;
        let task = request.arguments.as_ref().and_then(|all| all.get(prompts::TASK)?.as_str());
        Ok(prompt.fill(task).into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let resumed = self.waiting().resume(&request);
        if let Some((call, approved)) = resumed {
            return self.run(call, approved, &context).await;
        }
        let input = request.arguments.unwrap_or_default().into();
        let prepared = shared(&self.executor).prepare_if_offered(&request.name, input);
        let call = match prepared {
            Ok(Some(call)) => call,
            Ok(None) => return Err(unknown("tool", &request.name)),
            Err(failure) => return self.reply(&Err(failure).into()),
        };
        let form = call.question().and_then(|question| approval::form(question, &context));
        let can_send_requests =
            context.protocol_version().is_none_or(|version| version.has_initialize());
        let approved = match form {
            Some(form) if can_send_requests => approval::ask(form, &context).await,
            Some(form) => return Ok(self.waiting().park(call, form).into()),
            None => None,
        };
        self.run(call, approved, &context).await
    }
}

fn describe(spec: ToolSpec) -> Tool {
    let hints = ToolAnnotations::new().read_only(!spec.has_side_effects);
    Tool::new(spec.name, spec.description, spec.input_schema)
        .with_title(spec.display_name)
        .annotate(hints)
}

fn shared(executor: &RwLock<Executor>) -> RwLockReadGuard<'_, Executor> {
    executor.read().unwrap_or_else(PoisonError::into_inner)
}

fn unknown(kind: &str, name: &str) -> ErrorData {
    ErrorData::invalid_params(format!("there is no {kind} {name:?}"), None)
}

fn internal(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}
