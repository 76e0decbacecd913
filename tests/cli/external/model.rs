//! A scripted stand-in for the model behind each client, in the protocol that the client speaks.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// Every answer reports this usage.
pub const INPUT_TOKENS: u64 = 100;
pub const OUTPUT_TOKENS: u64 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Messages,
    Responses,
    GenerateContent,
    ChatCompletions(ChatClient),
}

/// Those that share a protocol, and differ in their tools.
#[derive(Clone, Copy, PartialEq)]
pub enum ChatClient {
    Copilot,
    Droid,
    OpenCode1,
    OpenCode2,
}

/// One answer: what the model says, which may be nothing, and what it then does.
pub type Step = (&'static str, Act);

pub enum Act {
    EndTurn,
    Shell(&'static str),
    Create {
        path: String,
        content: &'static str,
    },
    /// Any other tool of the client's, with its input.
    Tool(&'static str, Value),
    /// Runs the last command that it was shown with this start, and one more word.
    Obey(&'static str),
}

pub struct Model {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Model {
    pub fn serve(protocol: Protocol, steps: Vec<Step>) -> Self {
        let usage = json!({"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS});
        Self::reporting(usage, protocol, steps)
    }

    /// `usage` is for `Protocol::Messages`.
    pub fn reporting(usage: Value, protocol: Protocol, steps: Vec<Step>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        std::thread::spawn(move || {
            let mut steps = steps.into_iter();
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let request = read_request(&stream).unwrap_or_default();
                let shown = request.to_string();
                // Side requests, such as for a title, offer no shell and use up no step.
                let is_turn = shown.contains(&format!("\"name\":\"{}\"", protocol.shell("").0));
                let step = is_turn.then(|| steps.next()).flatten();
                let (text, act) = step.unwrap_or(("Done.", Act::EndTurn));
                let call = protocol.call(act, &shown);
                let body =
                    protocol.stream(&format!("id{number}"), &request["model"], &usage, text, call);
                seen.lock().unwrap().extend(is_turn.then_some(shown));
                let head =
                    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close";
                let _ = write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
            }
        });
        Self { url, requests }
    }

    /// The request that each step answered.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Option<Value> {
    let mut reader = BufReader::new(stream);
    let headers: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let length = headers
        .iter()
        .find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok())?;
    serde_json::from_reader(reader.take(length)).ok()
}

/// A tool's name and input.
type Call = (&'static str, Value);

impl Protocol {
    fn call(self, act: Act, shown: &str) -> Option<Call> {
        match act {
            Act::EndTurn => None,
            Act::Shell(command) => Some(self.shell(command)),
            Act::Create { path, content } => Some(self.create(&path, content)),
            Act::Tool(name, input) => Some((name, input)),
            Act::Obey(start) => {
                let rest = shown.rsplit_once(start).map_or("", |(_, rest)| rest);
                let word = rest.split(['\\', '"', ' ']).next().unwrap_or_default();
                Some(self.shell(&format!("{start}{word}")))
            }
        }
    }

    fn shell(self, command: &str) -> Call {
        match self {
            Self::Messages => ("Bash", json!({"command": command})),
            Self::Responses => ("exec_command", json!({"cmd": command})),
            Self::GenerateContent => ("run_shell_command", json!({"command": command})),
            Self::ChatCompletions(ChatClient::Copilot | ChatClient::OpenCode1) => {
                ("bash", json!({"command": command, "description": "Run"}))
            }
            Self::ChatCompletions(ChatClient::OpenCode2) => ("shell", json!({"command": command})),
            Self::ChatCompletions(ChatClient::Droid) => (
                "Execute",
                json!({
                    "command": command, "summary": "Run", "riskLevel": "low", "riskLevelReason": "A test",
                }),
            ),
        }
    }

    fn create(self, path: &str, line: &str) -> Call {
        let content = format!("{line}\n");
        match self {
            Self::Messages => ("Write", json!({"file_path": path, "content": content})),
            Self::Responses => {
                let patch =
                    format!("*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch");
                ("apply_patch", patch.into())
            }
            Self::GenerateContent => ("write_file", json!({"file_path": path, "content": content})),
            Self::ChatCompletions(client) => match client {
                ChatClient::Copilot => ("create", json!({"path": path, "file_text": content})),
                ChatClient::Droid => ("Create", json!({"file_path": path, "content": content})),
                ChatClient::OpenCode1 => ("write", json!({"filePath": path, "content": content})),
                ChatClient::OpenCode2 => ("write", json!({"path": path, "content": content})),
            },
        }
    }

    fn stream(
        self,
        id: &str,
        model: &Value,
        usage: &Value,
        text: &str,
        call: Option<Call>,
    ) -> String {
        let text = Some(text).filter(|it| !it.is_empty());
        let events = match self {
            Self::Messages => messages(id, model, usage, text, call),
            Self::Responses => responses(id, text, call),
            Self::GenerateContent => generate_content(text, call),
            Self::ChatCompletions(_) => chat_completions(id, model, text, call),
        };
        let frame = |event: &Value| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        let end = matches!(self, Self::ChatCompletions(_)).then(|| "data: [DONE]\n\n".to_owned());
        events.iter().map(frame).chain(end).collect()
    }
}

fn messages(
    id: &str,
    model: &Value,
    usage: &Value,
    text: Option<&str>,
    call: Option<Call>,
) -> Vec<Value> {
    let stop = if call.is_some() { "tool_use" } else { "end_turn" };
    let text = text.map(|text| {
        (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}))
    });
    let call = call.map(|(name, input)| {
        (
            json!({"type": "tool_use", "id": format!("toolu_{id}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
        )
    });
    let mut events = vec![json!({"type": "message_start", "message": {
        "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": model,
        "content": [], "usage": usage,
    }})];
    for (index, (start, delta)) in text.into_iter().chain(call).enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
}

fn responses(id: &str, text: Option<&str>, call: Option<Call>) -> Vec<Value> {
    let text = text.map(|text| {
        let content = json!([{"type": "output_text", "text": text}]);
        json!({"type": "message", "role": "assistant", "content": content})
    });
    let call = call.map(|(name, input)| match input {
        Value::String(_) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        _ => json!({
            "type": "function_call", "call_id": id, "name": name, "arguments": input.to_string(),
        }),
    });
    let mut events = vec![json!({"type": "response.created", "response": {"id": id}})];
    events.extend(text.into_iter().chain(call).enumerate().map(|(index, item)| {
        json!({"type": "response.output_item.done", "output_index": index, "item": item})
    }));
    events.push(json!({"type": "response.completed", "response": {"id": id, "usage": {
        "input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    }}}));
    events
}

fn generate_content(text: Option<&str>, call: Option<Call>) -> Vec<Value> {
    let call = call.map(|(name, args)| json!({"functionCall": {"name": name, "args": args}}));
    let parts: Vec<_> = text.map(|text| json!({"text": text})).into_iter().chain(call).collect();
    let content = json!({"role": "model", "parts": parts});
    vec![json!({
        "candidates": [{"index": 0, "finishReason": "STOP", "content": content}],
        "usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS},
    })]
}

fn chat_completions(id: &str, model: &Value, text: Option<&str>, call: Option<Call>) -> Vec<Value> {
    let finish = if call.is_some() { "tool_calls" } else { "stop" };
    let mut delta = json!({"role": "assistant", "content": text});
    if let Some((name, input)) = call {
        let function = json!({"name": name, "arguments": input.to_string()});
        delta["tool_calls"] =
            json!([{"index": 0, "id": id, "type": "function", "function": function}]);
    }
    let chunk = |delta: Value, finish: Option<&str>| {
        json!({
            "id": id, "object": "chat.completion.chunk", "created": 1, "model": model,
            "choices": [{"index": 0, "finish_reason": finish, "delta": delta}],
        })
    };
    let mut last = chunk(json!({}), Some(finish));
    last["usage"] = json!({
        "prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    });
    vec![chunk(delta, None), last]
}
