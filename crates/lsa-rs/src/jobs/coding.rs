//! The new columns of a partly coded table.

use lsa_analysis::{guesses, worth_coding};
use lsa_io::{Table, Value};
use lsa_model::{Classes, Labeller, counted};

use crate::error::Result;
use crate::model::Model;
use crate::request::AnnotateRequest;

/// They follow the columns that themes have too.
pub(super) const FURTHER_COLUMNS: [&str; 2] = ["theme_source", "code_next"];
/// How many rows are proposed for coding.
const PROPOSED: usize = 50;

/// A row keeps the label that it has, and otherwise gets the likeliest.
pub(super) fn columns(
    model: &Model,
    labeller: &Labeller,
    table: &Table,
    request: &AnnotateRequest,
) -> Result<Vec<Vec<Value>>> {
    let texts: Vec<&str> =
        table.rows.iter().map(|row| row.text.as_deref().unwrap_or_default()).collect();
    let counts = model.parts()?.count(&texts)?;
    let mut guesses = guesses(model.parts()?, &model.parts()?.transform_counts(counts.clone())?)?;
    let weighted = model.parts()?.weigh(counts)?;
    let coded = table.rows.iter().zip(&mut guesses).filter(|(row, _)| row.label.is_some());
    coded.for_each(|(_, guess)| *guess = None);
    let mut ranks = vec![Value::Empty; texts.len()];
    for (row, rank) in worth_coding(weighted.view(), &guesses, PROPOSED).into_iter().zip(1..) {
        ranks[row] = Value::Whole(rank);
    }
    guesses
        .iter_mut()
        .for_each(|guess| _ = guess.take_if(|guess| !request.labels.accepts(guess.confidence)));

    let known = Classes { names: labeller.names.clone(), of_row: Vec::new() };
    let number =
        |label: Option<usize>| label.map_or(Value::Empty, |label| Value::Whole(label as i64 + 1));
    let text = |text: &str| Value::Text(text.into());
    let mut numbers = std::collections::HashMap::new();
    let mut columns = vec![Vec::new(); 5];
    for (row, guess) in table.rows.iter().zip(&guesses) {
        let cells = match (&row.label, guess) {
            (Some(label), _) => {
                let place = *numbers.entry(label).or_insert_with(|| known.find(label));
                [number(place), text(label), rounded(1.0), Value::Empty, text("given")]
            }
            (None, Some(guess)) => [
                number(Some(guess.label)),
                text(&labeller.names[guess.label]),
                rounded(guess.confidence),
                number(guess.second),
                text("predicted"),
            ],
            (None, None) => [const { Value::Empty }; 5],
        };
        columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
    }
    columns.push(ranks);

    let given = counted(table.rows.iter().filter(|row| row.label.is_some()).count(), "given label");
    let predicted = counted(guesses.iter().flatten().count(), "row");
    let prefix = &request.prefix;
    model.context.note(format!(
        "Kept {given}, and labelled {predicted}. `{prefix}strength` is the chance that a label is right, \
         and `{prefix}code_next` ranks the rows that are best to code next."
    ));
    Ok(columns)
}

pub(super) fn rounded(strength: f32) -> Value {
    Value::Number((f64::from(strength) * 1e4).round() / 1e4)
}
