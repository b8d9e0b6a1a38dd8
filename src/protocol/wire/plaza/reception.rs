use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::NextRequest;
use crate::wire::is_false;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReceptionMode {
    Conversation,
    Question,
}

request! {
    /// Ask the hub's greeter where to begin. It can grant nothing.
    Reception = "reception", GET "" -> ReceptionReply;
    required {
        /// Your goal or question, in English or Chinese.
        content: String as Content,
    }
    optional {
        /// Default conversation, which points to the guide and uses no model. A question goes to the operator's model.
        mode: ReceptionMode,
        /// en or zh-CN. Without it, the language of `content`.
        lang: String,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ReceptionReply {
    #[serde(flatten)]
    pub greeting: Greeting,
    /// The parts of the guide that fit, the best first.
    pub sections: Vec<SectionLink>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "mode", rename_all = "snake_case")]
pub enum Greeting {
    Conversation {
        message: String,
        next_request: NextRequest,
    },
    Question {
        /// Always `model`.
        written_by: String,
        model: String,
        grants_nothing: bool,
        note: String,
        answer: String,
        /// `answer` was shortened.
        #[serde(default, skip_serializing_if = "is_false")]
        cut: bool,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SectionLink {
    pub section: String,
    pub title: String,
    pub url: String,
}
