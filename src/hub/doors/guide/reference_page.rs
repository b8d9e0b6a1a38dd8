//! The reference as a page for a person.

use crate::catalogue::CATALOGUE;

const PAGE: &str = include_str!("../../static/reference.html");

pub fn page(markdown: &str) -> String {
    let mut options = comrak::Options::default();
    (options.extension.table, options.render.escape) = (true, true);
    let mut body = comrak::markdown_to_html(markdown, &options);
    let mut links = String::new();
    for name in CATALOGUE.iter().map(|operation| operation.route.name) {
        let link = format!("<a href=\"#{name}\">{name}</a>\n");
        if !links.contains(&link) {
            links += &link;
            body = body.replacen(&format!("<h2>{name}<"), &format!("<h2 id=\"{name}\">{name}<"), 1);
        }
    }
    PAGE.replace("{links}", &links).replace("{body}", &body)
}
