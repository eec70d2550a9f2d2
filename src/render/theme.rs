//! Themes: TOML files that give each named role a style, built in or patched by the user.

use anyhow::{Context, Result, anyhow, bail};
use ratatui::style::{Color, Modifier, Style};

/// The names and text of the themes in `themes/`. The first is the default.
pub const BUILT_IN_THEMES: [(&str, &str); 4] = [
    ("terminal", include_str!("../../themes/terminal.toml")),
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("monochrome", include_str!("../../themes/monochrome.toml")),
];

macro_rules! roles {
    ($($role:ident)*) => {
        /// A style for each role. `themes/terminal.toml` says what each is for.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Theme { $(pub $role: Style,)* }

        impl Theme {
            const ROLES: &[&str] = &[$(stringify!($role)),*];

            fn role(&mut self, name: &str) -> Option<&mut Style> {
                match name {
                    $(stringify!($role) => Some(&mut self.$role),)*
                    _ => None,
                }
            }
        }
    };
}

roles! {
    text muted accent border border_focused title selection selected_name key matched found
    good warning error info tier1 tier2 tier3
    heading1 heading2 heading3 link code code_block quote bullet
    comment keyword string constant function type_name property
}

impl Theme {
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN_THEMES.iter().find(|(known, _)| *known == name)?;
        Self::default().patched(&text.parse().ok()?).ok()
    }

    /// This theme with the styles of the roles that `patch` names replaced.
    pub fn patched(mut self, patch: &toml::Table) -> Result<Self> {
        for (name, value) in patch {
            let role = self.role(name).ok_or_else(|| {
                anyhow!("`{name}` is not a role; the roles are {}", Self::ROLES.join(", "))
            })?;
            let words = value.as_str().with_context(|| format!("`{name}` must be a string"))?;
            *role = parse_style(words).with_context(|| format!("in `{name}`"))?;
        }
        Ok(self)
    }
}

/// Reads a style such as `bold #ffaf5f on 236`.
fn parse_style(words: &str) -> Result<Style> {
    let mut style = Style::new();
    let mut words = words.split_whitespace();
    while let Some(word) = words.next() {
        style = match word {
            "bold" => style.add_modifier(Modifier::BOLD),
            "dim" => style.add_modifier(Modifier::DIM),
            "italic" => style.add_modifier(Modifier::ITALIC),
            "underlined" => style.add_modifier(Modifier::UNDERLINED),
            "reversed" => style.add_modifier(Modifier::REVERSED),
            "on" => style.bg(parse_colour(words.next().context("`on` needs a colour after it")?)?),
            _ => style.fg(parse_colour(word)?),
        };
    }
    Ok(style)
}

fn parse_colour(word: &str) -> Result<Color> {
    match word.parse() {
        Ok(colour) => Ok(colour),
        Err(_) => bail!("`{word}` is not a colour: use a name, a number from 0 to 255, or #rrggbb"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_themes_set_every_role() {
        for (name, text) in BUILT_IN_THEMES {
            assert!(Theme::built_in(name).is_some(), "{name}");
            assert_eq!(text.parse::<toml::Table>().unwrap().len(), Theme::ROLES.len(), "{name}");
        }
    }

    #[test]
    fn monochrome_has_no_colour() {
        let mut theme = Theme::built_in("monochrome").unwrap();
        for role in Theme::ROLES {
            let style = theme.role(role).unwrap();
            assert_eq!((style.fg, style.bg), (None, None), "{role}");
        }
    }

    #[test]
    fn a_patch_changes_only_its_roles() {
        let dark = Theme::built_in("dark").unwrap();
        let patched = dark.clone().patched(&toml::toml! { link = "bold #ff0000 on 17" }).unwrap();
        let link = Style::new().bold().fg(Color::Rgb(255, 0, 0)).bg(Color::Indexed(17));
        assert_eq!(patched, Theme { link, ..dark });
    }

    #[test]
    fn a_bad_patch_names_the_cause() {
        let error = |patch| format!("{:#}", Theme::default().patched(&patch).unwrap_err());
        assert!(error(toml::toml! { lnik = "red" }).contains("`lnik` is not a role"));
        assert!(error(toml::toml! { link = "rad" }).contains("`rad` is not a colour"));
    }
}
