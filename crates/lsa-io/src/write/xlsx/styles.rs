//! The styles of new cells. They keep the look of the empty cells that they replace, but a theme's
//! number must not show as a date or a percentage.

use std::collections::HashMap;

use super::xml::Element;

pub(super) struct Styles<'a> {
    /// The workbook's style sheet, if it has one.
    pub root: Option<Element<'a>>,
    for_numbers: HashMap<usize, usize>,
    pub has_changed: bool,
}

impl<'a> Styles<'a> {
    pub fn new(root: Option<Element<'a>>) -> Self {
        Self { root, for_numbers: HashMap::new(), has_changed: false }
    }

    /// A style like this one, with the general number format.
    pub fn for_numbers(&mut self, style: usize) -> usize {
        let Some(list) = self.root.as_mut().and_then(|root| root.all_mut("cellXfs").next()) else {
            return style;
        };
        *self.for_numbers.entry(style).or_insert_with(|| {
            let old = list.all("xf").nth(style).filter(|old| old.number("numFmtId") > Some(0));
            let Some(old) = old.cloned() else { return style };
            let count = list.all("xf").count();
            list.push(old.with("numFmtId", 0).with("applyNumberFormat", 1));
            list.set("count", count + 1);
            self.has_changed = true;
            count
        })
    }
}
