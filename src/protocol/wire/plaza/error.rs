use serde_json::{Value, json};

use crate::wire::{ActionForm, Problem};

/// A refusal in the plaza's form.
pub fn error(problem: &Problem) -> Value {
    let mut error = json!({"code": problem.code.to_uppercase(), "message": problem.detail});
    let mut details = ActionForm::Plaza.to_value(problem);
    let next_request =
        problem.next_request.clone().map(Value::from).or_else(|| details["actions"].get(0)?.get("request").cloned());
    if let Some(next_request) = next_request {
        error["next_request"] = next_request;
    }
    for field in ["retry_after_secs", "ask", "lease", "notes", "resume_after", "actions"] {
        if let Some(value) = details.get_mut(field) {
            error[field] = value.take();
        }
    }
    error
}
