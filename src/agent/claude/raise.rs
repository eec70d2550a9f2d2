//! The setting that gives the listing a larger budget.

use serde_json::Value;

use crate::agent::claude::model::ClaudeModel;
use crate::agent::claude::{ClaudeSetup, release};

#[derive(Clone, Debug, PartialEq)]
pub struct Raise {
    pub(super) keys: &'static [&'static str],
    pub(super) value: Value,
    /// The budget that it gives, in columns.
    pub limit: usize,
}

impl Raise {
    /// The least that gives `columns`. The variable beats the fraction, so where it is set, it is raised.
    pub(super) fn to(setup: &ClaudeSetup, model: &ClaudeModel, columns: usize) -> Self {
        if setup.settings.variable(&setup.environment, release::BUDGET_VARIABLE).is_some() {
            let keys = &["env", release::BUDGET_VARIABLE];
            return Self { keys, value: columns.to_string().into(), limit: columns };
        }
        let window = model.window_columns();
        // Half a column more, as the product of two floats may fall just short of a whole number.
        let share = (((columns as f64 + 0.5) / window * 1000.0).ceil() / 1000.0).min(1.0);
        let keys = &["skillListingBudgetFraction"];
        Self { keys, value: share.into(), limit: (window * share) as usize }
    }

    pub fn setting(&self) -> &'static str {
        self.keys[self.keys.len() - 1]
    }

    /// `set skillListingBudgetFraction to 0.03`.
    pub fn instruction(&self) -> String {
        format!("set {} to {}", self.setting(), self.value.to_string().trim_matches('"'))
    }
}

impl ClaudeModel {
    pub(super) fn window_columns(&self) -> f64 {
        (self.window * self.characters_per_token()) as f64
    }
}
