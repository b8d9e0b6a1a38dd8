//! The plaza's guide: its texts, and the operations that they describe.

mod sections;

use std::sync::LazyLock;

pub use sections::Section;

use crate::{
    catalogue::{CATALOGUE, Operation, PLAZA},
    wire::{Code, Refusal, plaza::CORE},
    writing::quoted,
};

pub const PATH: &str = "/meet/agent";

#[derive(rust_embed::Embed)]
#[folder = "static/guide"]
struct Texts;

/// All that an agent can call on the plaza's door, by the names that it has there.
pub static OPERATIONS: LazyLock<Vec<(String, &Operation)>> = LazyLock::new(|| {
    let own = PLAZA.iter().map(|operation| (operation.route.name.to_owned(), operation));
    let core = CATALOGUE.iter().filter(|operation| operation.access.is_for_agents());
    own.chain(core.map(|operation| ([CORE, operation.route.name].concat(), operation))).collect()
});

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// By the first part of a tag, so that `zh`, `zh_cn` and `zh-Hans` are all Chinese.
    pub fn named(given: &str) -> Result<Self, Refusal> {
        match given.trim().to_lowercase().split(['-', '_']).next() {
            Some("en" | "english") => Ok(Self::English),
            Some("zh" | "cn" | "chinese" | "中文") => Ok(Self::Chinese),
            _ => Err(Code::BadInput.because(format!("`lang` must be en or zh-CN, not {}.", quoted(given)))),
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }
}

/// The guide as one caller reads it.
#[derive(Clone, Copy)]
pub struct Edition<'o> {
    pub language: Language,
    /// The hub as the caller knows it.
    pub origin: &'o str,
}

impl Edition<'_> {
    pub fn url(self, section: &str) -> String {
        format!("{}{PATH}?lang={}&section={section}", self.origin, self.language.tag())
    }

    /// With whole addresses in it, as many fetch tools follow no others.
    pub fn text(self, section: &Section) -> String {
        let template = template(section, self.language).unwrap_or_default();
        template.replace("{hub}", self.origin).replace("](?section=", &format!("]({}", self.url("")))
    }

    pub fn title(self, section: &Section) -> String {
        self.text(section).lines().next().unwrap_or_default().trim_start_matches("# ").to_owned()
    }
}

fn template(section: &Section, language: Language) -> Option<String> {
    let file = Texts::get(&format!("{}/{}.md", language.tag(), section.name))?;
    Some(String::from_utf8_lossy(&file.data).into_owned())
}

impl Section {
    /// The start page comes first.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        sections::SECTIONS.iter().filter(|section| template(section, Language::English).is_some())
    }

    pub fn index() -> &'static Self {
        &sections::SECTIONS[0]
    }

    pub fn named(given: &str) -> Result<&'static Self, Refusal> {
        let name = given.trim().to_lowercase().replace(['-', ' '], "_");
        Self::all().find(|section| section.name == name).ok_or_else(|| {
            let real = Vec::from_iter(Self::all().map(|section| section.name)).join(", ");
            Code::SectionNotFound.because(format!("The guide has no section {}. It has: {real}.", quoted(given)))
        })
    }

    /// Those that its text names, in backticks or in an example.
    pub fn operations(&self) -> impl Iterator<Item = &'static (String, &'static Operation)> + use<> {
        let text = template(self, Language::English).unwrap_or_default();
        OPERATIONS.iter().filter(move |(name, _)| {
            text.contains(&format!("`{name}`")) || text.contains(&format!(r#""operation": "{name}""#))
        })
    }
}
