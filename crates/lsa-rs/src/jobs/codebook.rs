//! The themes as a table to edit, and taking its names back.

use std::path::Path;

use lsa_analysis::{Topic, TopicOptions};
use lsa_io::{ReadOptions, Table, Value};
use lsa_model::counted;

use super::annotate::format_of;
use crate::context::Context;
use crate::error::{Result, about};
use crate::files::{self, Product};
use crate::model::Model;
use crate::request::codebook::read_names;
use crate::rows::CodebookRow;

const COLUMNS: [&str; 5] = ["theme", "name", "words", "documents", "example"];

impl Context {
    /// Checks that a codebook may be written to a file, before any long work.
    pub fn claim_codebook(&self, path: &Path) -> Result<Self> {
        format_of(path)?;
        self.writing(&[], path, &[], Product::Annotated("example", &ReadOptions::default()))
    }
}

impl Model {
    /// A row for each topic. Those that were merged have the same name.
    pub fn codebook(&self) -> Result<Vec<CodebookRow>> {
        self.ask(self.parts()?.theme_notes())?;
        let options = TopicOptions { documents: 1, ..TopicOptions::default() };
        let row = |mut topic: Topic| {
            let words = topic.positive.terms.iter().map(|term| Ok(self.parts()?.term(term.id)?));
            Ok(CodebookRow {
                theme: topic.id,
                words: words.collect::<Result<Vec<_>>>()?.join(", "),
                documents: topic.size.unwrap_or(0),
                example: topic.quotes.pop(),
                name: topic.name,
            })
        };
        let topics = self.ask(lsa_analysis::dimensions(self.parts()?, &options))?;
        self.ask(topics.into_iter().map(row).collect::<Result<_>>())
    }

    /// Writes the [`codebook`](Self::codebook) in the format that the file's extension names, and gives it.
    pub fn save_codebook(&self, path: &Path) -> Result<Vec<CodebookRow>> {
        self.context.claim_codebook(path)?;
        let format = format_of(path)?;
        let cells = |CodebookRow { theme, name, words, documents, example }| {
            let [theme, documents] =
                [theme.number(), documents].map(|number| Value::Whole(number as i64));
            vec![
                theme,
                Value::Text(name),
                Value::Text(words),
                documents,
                example.map_or(Value::Empty, Value::Text),
            ]
        };
        let codebook = self.codebook()?;
        let rows: Vec<_> = codebook.iter().cloned().map(cells).collect();
        let themes = counted(rows.len(), "theme");
        let options = ReadOptions { text_fields: vec!["name".into()], ..ReadOptions::default() };
        let table =
            Table::of_values("<codebook>", COLUMNS.map(String::from).into(), rows, &options)?;
        files::write(path, |mut out| table.write(&mut out, format, &[]))?;
        self.context.note(format!(
            "Wrote {themes} to {}. Edit the names: one name on several rows merges them, and an empty one \
             drops the theme. `lsa codebook --apply` takes the names, and `lsa fit --codebook` the words too.",
            path.display()
        ));
        Ok(codebook)
    }

    /// Takes the names in a codebook's columns `theme` and `name`, without a refit. One name on several
    /// rows merges them, and an empty one drops the theme. Clones are not changed.
    pub fn apply_codebook(&mut self, path: &Path) -> Result<()> {
        self.ask(self.parts()?.theme_notes())?;
        let renamed = about(Some(path.display()), self.parts()?.with_names(&read_names(path)?))?;
        let notes = renamed.theme_notes()?;
        let topics = renamed.info().dimensions();
        let themes = (0..topics).filter(|&topic| notes.theme_of(topic) == Some(topic)).count();
        let dropped = (0..topics).filter(|&topic| notes.theme_of(topic).is_none()).count();
        let merged = topics - themes - dropped;
        self.context.note(format!(
            "The model now has {}: {merged} merged into others, and {dropped} dropped.",
            counted(themes, "theme")
        ));
        self.replace_parts(renamed);
        Ok(())
    }
}
