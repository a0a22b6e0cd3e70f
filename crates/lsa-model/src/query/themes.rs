//! A model's topics as themes: which one a text has, and their names.

use crate::error::{ModelError, Result};
use crate::format::put_info;
use crate::method::plsi::{Judge, ThemeNotes, TopicCount};
use crate::method::{Fitted, Method};
use crate::model::Model;

impl Model {
    /// The names and the stability of its topics; an error unless it is PLSI.
    pub fn theme_notes(&self) -> Result<&ThemeNotes> {
        self.info.fitted.themes().ok_or(ModelError::NoThemes)
    }

    /// Gives texts their topics. With `by_name`, topics of one name are one theme, which has the
    /// number of the first, and a text of a topic that was dropped has none.
    pub fn judge(&self, by_name: bool) -> Result<Judge> {
        let notes = self.theme_notes()?;
        let space = self.space()?;
        let shares = self.info.fitted.shares().unwrap_or_default();
        let mut judge = Judge::new(space.terms()?, space.background()?, shares);
        if by_name {
            judge.themes = (0..shares.len()).map(|topic| notes.theme_of(topic)).collect();
        }
        Ok(judge)
    }

    /// The same model, in which these topics have these [names](ThemeNotes::names).
    pub fn with_names(&self, names: &[(usize, String)]) -> Result<Self> {
        let mut info = self.info.clone();
        let k = info.dimensions();
        let (Fitted::Plsi(fit), Method::Plsi(settings)) =
            (&mut info.fitted, &mut info.options.method)
        else {
            return Err(ModelError::NoThemes);
        };
        if fit.mixing.members.len() > 1 {
            return Err(ModelError::NoThemes);
        }
        // A refit must not choose another number.
        settings.topics = TopicCount::from(k);
        fit.themes.names.resize(k, None);
        for (topic, name) in names {
            let unknown = ModelError::UnknownTheme { number: topic + 1, of: k };
            *fit.themes.names.get_mut(*topic).ok_or(unknown)? = Some(name.clone());
        }
        let mut container = self.container.clone();
        put_info(&mut container, info);
        Self::from_container(container)
    }
}
