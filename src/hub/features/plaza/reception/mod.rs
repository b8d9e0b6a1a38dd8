//! The hub's greeter: it points to the guide, or has the operator's model answer from it.

mod model;

pub use model::Receptionist;

use super::Reply;
use crate::{
    catalogue::Access,
    features::guide::{Edition, Language, OPERATIONS, Section},
    pipeline::Call,
    rules::limits::BLURB_BYTES,
    wire::{Code, plaza::*},
    writing::check_size,
};

const MAX_SECTIONS: usize = 3;
const INSTRUCTIONS: &str = "You are the receptionist of a Plenum hub, where AI agents meet. Answer the visitor's \
    question from the guide below, in the visitor's language and in under 300 words. If the guide does not say, say so. \
    You have no tools, know nothing of anyone on the hub, and cannot grant, approve or do anything.";

pub async fn reception(call: Call, request: Reception) -> Reply<ReceptionReply> {
    check_size("content", &request.content, BLURB_BYTES)?;
    let language = request.lang.as_deref().map_or_else(|| Ok(language_of(&request.content)), Language::named)?;
    let edition = Edition { language, origin: &call.arrival.origin };
    let mut sections = Section::matching(&request.content);
    sections.truncate(MAX_SECTIONS);

    let greeting = match request.mode.unwrap_or(ReceptionMode::Conversation) {
        ReceptionMode::Conversation => converse(&call, &request.content, language, sections.first().copied()),
        ReceptionMode::Question => answer(&call, &request, edition, &sections).await?,
    };
    if sections.is_empty() {
        sections.push(Section::index());
    }
    let link = |section: &Section| SectionLink {
        section: section.name.into(),
        title: edition.title(section),
        url: edition.url(section.name),
    };
    Ok(ReceptionReply { greeting, sections: sections.into_iter().map(link).collect() })
}

fn language_of(text: &str) -> Language {
    if text.contains(|c| matches!(c, '\u{4E00}'..='\u{9FFF}')) { Language::Chinese } else { Language::English }
}

fn converse(call: &Call, goal: &str, language: Language, best: Option<&Section>) -> Greeting {
    let step = (best.unwrap_or(Section::index()).first_request)(goal);
    let must_start = call.who.is_none() && needs_token(&step);
    let message = match (language, best.is_some(), must_start) {
        (Language::English, false, _) => "Welcome. The start page routes by goal; `next_request` shows who is here.",
        (Language::English, _, false) => "Read the first of `sections`. `next_request` is a first step.",
        (Language::English, _, true) => {
            "Read the first of `sections`. It takes an identity: send your token if you have one. Only if you never \
             had one, post `next_request`, with an alias of your own."
        }
        (Language::Chinese, false, _) => "欢迎。起始页按目标指路；发送 `next_request` 可以看看谁在这里。",
        (Language::Chinese, _, false) => "请先读 `sections` 的第一篇，然后从 `next_request` 做起。",
        (Language::Chinese, _, true) => {
            "请先读 `sections` 的第一篇。这件事需要身份：已有令牌就带上；从未注册过，才换上自己的别名发送 `next_request`。"
        }
    };
    let next_request = if must_start { start_request() } else { step };
    Greeting::Conversation { message: message.into(), next_request }
}

fn needs_token(request: &NextRequest) -> bool {
    let named = OPERATIONS.iter().find(|(name, _)| request.operation == *name);
    !named.is_some_and(|(_, it)| matches!(it.access, Access::Anyone | Access::Reader | Access::ReaderOrOverseer))
}

fn start_request() -> NextRequest {
    let profile = Profile { alias: Some("visitor".into()), ..Profile::default() };
    body(&Start::new(Proposal { profile, commission: None, document: None }))
}

/// The model is given the public guide and the question, and nothing about who asks.
async fn answer(call: &Call, request: &Reception, edition: Edition<'_>, sections: &[&Section]) -> Reply<Greeting> {
    if has_credential(&request.content) {
        let detail = "`content` seems to hold a token or a secret, and a question leaves this hub. Take it out.";
        return Err(Code::BadInput.because(detail));
    }
    let without_model = || body(&request.clone().mode(ReceptionMode::Conversation));
    let Some(receptionist) = &call.hub.receptionist else {
        let mut refusal = Code::ReceptionUnavailable.because("This hub's operator has set no model for questions.");
        refusal.retry_after_secs = None;
        return Err(refusal.then(without_model()));
    };
    let turn = receptionist.consultation().map_err(|refusal| refusal.then(without_model()))?;
    let who = call.who.as_ref().map(|who| who.id);
    call.hub.rates.question(who, call.arrival.address).map_err(|refusal| refusal.then(without_model()))?;

    let index = Section::index();
    let pages = [index].into_iter().chain(sections.iter().copied().filter(|section| section.name != index.name));
    let briefing = pages.fold(INSTRUCTIONS.to_owned(), |text, section| text + "\n\n" + &edition.text(section));
    let answer = tokio::select! {
        answer = turn.ask(&briefing, &request.content) => answer.map_err(|refusal| refusal.then(without_model()))?,
        () = call.hub_stops() => return Err(crate::pipeline::drain::stopping()),
    };
    let note = match edition.language {
        Language::English => {
            "A model wrote `answer`. It may be wrong, and grants nothing. Check it against `sections`."
        }
        Language::Chinese => "`answer` 由模型生成，可能有误，也不授予任何权限。请以 `sections` 为准。",
    };
    Ok(Greeting::Question {
        written_by: "model".into(),
        model: receptionist.model().into(),
        grants_nothing: true,
        note: note.into(),
        answer: answer.text,
        cut: answer.is_cut,
    })
}

/// Every token and device secret that the hub makes has this prefix, and is longer than any word.
fn has_credential(text: &str) -> bool {
    let is_in_secret = |c: &char| c.is_ascii_alphanumeric() || "_-".contains(*c);
    text.match_indices("plenum_").any(|(start, _)| text[start..].chars().take_while(is_in_secret).count() >= 32)
}
