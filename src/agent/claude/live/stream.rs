//! Follows the client's `stream-json` output until it is clear how the run ends.

use serde::Deserialize;
use serde_json::Value;

use super::{Answer, Failure};
use crate::agent::claude::transcripts::SkillCall;

/// The client retries a refused request for minutes. Its first retry may renew a log-in, so that one is allowed.
const RETRIES_ALLOWED: u64 = 1;

pub struct Stream<'a> {
    /// The skills that the client has to load for its answer to mean anything.
    expected: &'a [String],
    answer: Answer,
    /// The error that the client is retrying.
    pub retrying: Option<String>,
}

impl<'a> Stream<'a> {
    pub fn new(expected: &'a [String]) -> Self {
        Self { expected, answer: Answer::default(), retrying: None }
    }

    /// The end of the run, if `line` settles it. What is not understood is passed over.
    pub fn read(&mut self, line: &[u8]) -> Option<Result<Answer, Failure>> {
        let row: Value = serde_json::from_slice(line).ok()?;
        match (row["type"].as_str()?, row["subtype"].as_str()) {
            ("system", Some("init")) => self.unseen(&row).map(Err),
            ("system", Some(subtype)) if subtype.starts_with("hook_") => {
                let hook = row["hook_name"].as_str().or(row["hook_event"].as_str());
                Some(Err(Failure::HookRan(hook.unwrap_or("unnamed").into())))
            }
            ("system", Some("api_retry")) => {
                let status = row["error_status"]
                    .as_u64()
                    .map_or("no reply".into(), |status| status.to_string());
                let detail = format!("{status}, {}", row["error"].as_str().unwrap_or("unknown"));
                self.retrying = Some(detail.clone());
                let failure = classify(&row, detail);
                (failure.ends_batch() && row["attempt"].as_u64() > Some(RETRIES_ALLOWED))
                    .then_some(Err(failure))
            }
            ("assistant", _) => self.read_message(&row).map(Err),
            ("result", subtype) => Some(self.end(&row, subtype)),
            _ => None,
        }
    }

    /// The answer of a client that ended without a result. Only a skill that was called is certain.
    pub fn cut_short(self) -> Option<Answer> {
        (!self.answer.skills.is_empty()).then_some(self.answer)
    }

    fn unseen(&self, row: &Value) -> Option<Failure> {
        let lists = [row["skills"].as_array()?, row["slash_commands"].as_array()?];
        let loaded: rustc_hash::FxHashSet<_> =
            lists.into_iter().flatten().filter_map(Value::as_str).collect();
        let unseen: Vec<_> =
            self.expected.iter().filter(|name| !loaded.contains(name.as_str())).cloned().collect();
        (!unseen.is_empty()).then_some(Failure::Unseen(unseen))
    }

    fn read_message(&mut self, row: &Value) -> Option<Failure> {
        let blocks = row["message"]["content"].as_array()?;
        let text: Vec<_> = blocks.iter().filter_map(|block| block["text"].as_str()).collect();
        if row["error"].is_string() {
            return Some(classify(row, text.join(" ")));
        }
        self.retrying = None;
        self.answer.text.extend(text);
        self.answer.model = row["message"]["model"].as_str().map(String::from);
        let calls =
            blocks.iter().filter(|block| block["type"] == "tool_use" && block["name"] == "Skill");
        for call in calls.flat_map(|block| SkillCall::deserialize(&block["input"])) {
            if !self.answer.skills.iter().any(|skill| skill == call.name()) {
                self.answer.skills.push(call.name().into());
            }
        }
        None
    }

    /// A turn that ends on a tool call is an error to the client, and the usual end for us.
    fn end(&mut self, row: &Value, subtype: Option<&str>) -> Result<Answer, Failure> {
        let failed =
            row["is_error"] == true || subtype.is_some_and(|subtype| subtype.starts_with("error"));
        if !failed || subtype == Some("error_max_turns") || !self.answer.skills.is_empty() {
            return Ok(std::mem::take(&mut self.answer));
        }
        let detail = row["result"].as_str().or(row["errors"][0].as_str()).or(subtype);
        Err(classify(row, detail.unwrap_or("no reason given").into()))
    }
}

fn classify(row: &Value, detail: String) -> Failure {
    let status = row["api_error_status"].as_u64().or(row["error_status"].as_u64());
    match (row["error"].as_str(), status) {
        (Some("authentication_failed"), _) | (_, Some(401)) => Failure::LogIn(detail),
        (Some("rate_limit" | "billing_error"), _) | (_, Some(429)) => Failure::Limited(detail),
        _ if detail.contains("/login") => Failure::LogIn(detail),
        _ => Failure::Other(detail),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn end_of(rows: &[Value]) -> Option<Result<Answer, Failure>> {
        let expected = ["pdf".to_string()];
        let mut stream = Stream::new(&expected);
        rows.iter().find_map(|row| stream.read(row.to_string().as_bytes()))
    }

    fn retry(attempt: u64, status: u64, error: &str) -> Value {
        json!({"type": "system", "subtype": "api_retry", "attempt": attempt, "error_status": status, "error": error})
    }

    #[test]
    fn only_calls_of_the_skill_tool_count() {
        let call =
            |name, skill| json!({"type": "tool_use", "name": name, "input": {"skill": skill}});
        let content = [call("Bash", "x"), call("Skill", "pdf"), call("Skill", "/pdf")];
        let said = json!({"type": "assistant", "message": {"model": "m", "content": content}});
        let ended = json!({"type": "result", "subtype": "error_max_turns", "is_error": true});
        let answer =
            Answer { skills: vec!["pdf".into()], model: Some("m".into()), text: String::new() };
        assert_eq!(end_of(&[json!(7), said, ended]), Some(Ok(answer)));
    }

    #[test]
    fn a_refusal_ends_the_run_on_its_second_retry() {
        assert_eq!(
            end_of(&[retry(1, 401, "authentication_failed"), retry(5, 529, "overloaded")]),
            None
        );
        assert_eq!(
            end_of(&[retry(2, 429, "rate_limit")]),
            Some(Err(Failure::Limited("429, rate_limit".into())))
        );
    }

    #[test]
    fn an_error_is_no_answer_even_when_called_a_success() {
        let ended = json!({"type": "result", "subtype": "success", "is_error": true, "result": "API Error: 400"});
        assert_eq!(end_of(&[ended]), Some(Err(Failure::Other("API Error: 400".into()))));
    }

    #[test]
    fn a_skill_that_the_client_lacks_stops_the_run() {
        let init = |skill| json!({"type": "system", "subtype": "init", "skills": [skill], "slash_commands": []});
        assert_eq!(end_of(&[init("pdf")]), None);
        assert_eq!(end_of(&[init("other")]), Some(Err(Failure::Unseen(vec!["pdf".into()]))));
    }
}
