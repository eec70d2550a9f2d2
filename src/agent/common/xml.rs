//! The `<skill>` element in which three agents list a skill.

/// Its parts are taken as they stand; each agent escapes what it does.
pub fn skill_element(indent: &str, name: &str, description: &str, location: &str) -> String {
    format!(
        "{indent}<skill>\n{indent}  <name>{name}</name>\n{indent}  <description>{description}\
         </description>\n{indent}  <location>{location}</location>\n{indent}</skill>"
    )
}

/// The agents differ in how they spell the `apostrophe`.
pub fn escape(text: &str, apostrophe: &str) -> String {
    let entities =
        [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', apostrophe)];
    entities.iter().fold(text.to_owned(), |text, &(c, entity)| match text.contains(c) {
        true => text.replace(c, entity),
        false => text,
    })
}
