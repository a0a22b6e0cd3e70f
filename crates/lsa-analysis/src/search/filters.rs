//! The rows that meet some conditions, found so that a filter costs a search almost nothing.

use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use lsa_model::{RowSet, Snapshot};

use super::column::{Column, Orders};
use super::conditions::{Condition, Relation};
use crate::dates::DateOrder;
use crate::error::AnalysisError;

/// How many answers are remembered.
const RECENT: usize = 32;

type Answer = (Vec<Condition>, Option<DateOrder>, Arc<RowSet>);

/// Answers conditions about one [`Snapshot`], and remembers what that took.
#[derive(Default)]
pub struct Filters {
    /// By the name of the field. They hold for as long as the snapshot's model is the same.
    orders: Arc<Mutex<HashMap<String, Arc<Orders>>>>,
    recent: Mutex<VecDeque<Answer>>,
}

impl Filters {
    /// For a later snapshot of the same model.
    pub fn after_change(&self) -> Self {
        Self { orders: self.orders.clone(), ..Self::default() }
    }

    /// The rows that meet the conditions. Several that one field be a value are alternatives.
    /// `order` is needed only for dates that do not show it.
    pub fn rows_where(
        &self,
        snapshot: Snapshot,
        conditions: &[Condition],
        order: Option<DateOrder>,
    ) -> Result<Arc<RowSet>, AnalysisError> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = recent().iter().find(|it| it.0 == conditions && it.1 == order) {
            return Ok(known.2.clone());
        }
        let rows = Arc::new(self.find(snapshot, conditions, order)?);
        let mut recent = recent();
        recent.push_front((conditions.into(), order, rows.clone()));
        recent.truncate(RECENT);
        Ok(rows)
    }

    fn find(
        &self,
        snapshot: Snapshot,
        conditions: &[Condition],
        order: Option<DateOrder>,
    ) -> Result<RowSet, AnalysisError> {
        let mut rows = snapshot.staying_rows();
        for (at, Condition { field, relation, values }) in conditions.iter().enumerate() {
            let orders = self.orders_of(field);
            let column = Column { snapshot, name: field.trim(), orders: &orders };
            let is_alike =
                |other: &&Condition| other.relation == *relation && other.field == *field;
            let alike = conditions.iter().filter(is_alike).flat_map(|other| &other.values);
            let alike = alike.map(|value| value.trim());
            let is_wanted = match relation {
                Relation::Is | Relation::IsNot
                    if conditions[..at].iter().any(|it| is_alike(&it)) =>
                {
                    continue;
                }
                Relation::Is => {
                    rows.intersect_with(&column.rows_with(alike)?);
                    continue;
                }
                Relation::IsNot => {
                    rows.difference_with(&column.rows_with(alike)?);
                    continue;
                }
                Relation::Below => Ordering::is_lt,
                Relation::AtMost => Ordering::is_le,
                Relation::Above => Ordering::is_gt,
                Relation::AtLeast => Ordering::is_ge,
            };
            for bound in values {
                rows.intersect_with(&column.rows_by(bound.trim(), is_wanted, order)?);
            }
        }
        Ok(rows)
    }

    fn orders_of(&self, field: &str) -> Arc<Orders> {
        let mut all = self.orders.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry(field.trim().into()).or_default().clone()
    }
}
