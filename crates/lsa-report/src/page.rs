//! The page around the data.

use base64::Engine;
use serde_json::Value;

const SCRIPT: &str = concat!(
    include_str!("../page/elements.js"),
    include_str!("../page/charts.js"),
    include_str!("../page/scatter.js"),
    include_str!("../page/address.js"),
    include_str!("../page/downloads.js"),
    include_str!("../page/words.js"),
    include_str!("../page/themes.js"),
    include_str!("../page/groups.js"),
    include_str!("../page/overview.js"),
    include_str!("../page/dimensions.js"),
    include_str!("../page/map.js"),
    include_str!("../page/comparison.js"),
    include_str!("../page/main.js"),
);

const TEMPLATE: &str = include_str!("../page/index.html");

/// Whether a file that starts with these bytes is a report. A kilobyte of them is enough.
pub fn is_page(start: &[u8]) -> bool {
    TEMPLATE.split_once("/*style*/").is_some_and(|(head, _)| start.starts_with(head.as_bytes()))
}

pub(crate) fn render(title: &str, mut data: Value) -> String {
    data["title"] = title.into();
    // Without a `<`, nothing in the data can end its element. It goes in last, so that it is never searched.
    let data = data.to_string().replace('<', "\\u003c");
    TEMPLATE
        .replacen("/*style*/", include_str!("../page/style.css"), 1)
        .replacen("/*script*/", SCRIPT, 1)
        .replacen("/*data*/", &data, 1)
}

/// Packs numbers as `unpack` in `elements.js` reads them.
pub(crate) fn packed(numbers: impl Iterator<Item = u16>) -> String {
    encoded(&numbers.flat_map(u16::to_le_bytes).collect::<Vec<_>>())
}

pub(crate) fn encoded(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// To four digits, which is all that a picture shows.
pub(crate) fn short(number: impl Into<f64>) -> f64 {
    format!("{:.3e}", number.into()).parse().unwrap_or(0.0)
}
