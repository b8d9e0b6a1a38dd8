use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReceptionMode {
    Conversation,
    Question,
}

request! {
    /// Ask the hub's greeter where to begin. It can grant nothing.
    Reception = "reception", GET "" -> Value;
    required {
        /// Your goal or question, in English or Chinese.
        content: String,
    }
    optional {
        /// Default conversation, which points to the guide and uses no model. A question goes to the operator's model.
        mode: ReceptionMode,
        /// en or zh-CN. Without it, the language of `content`.
        lang: String,
    }
}
