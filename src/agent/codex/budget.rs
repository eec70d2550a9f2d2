//! How Codex shares out its budget: bare lines first, then descriptions a character at a time.

use super::release::BYTES_PER_TOKEN;

/// A line that wants room.
pub struct Request<'d> {
    /// The bytes of the line without its description.
    pub bare: usize,
    pub description: &'d str,
}

impl Request<'_> {
    /// What the line costs with this many bytes of its description, and its line break.
    pub fn cost(&self, bytes: usize) -> usize {
        let description = if bytes == 0 { 0 } else { bytes + " ".len() };
        (self.bare + description + "\n".len()).div_ceil(BYTES_PER_TOKEN)
    }
}

/// For each line, the bytes of its description that are sent, or `None` if it is left out.
pub fn grant(requests: &[Request], budget: usize) -> Vec<Option<usize>> {
    if requests.iter().map(|it| it.cost(it.description.len())).sum::<usize>() <= budget {
        return requests.iter().map(|request| Some(request.description.len())).collect();
    }
    let mut left = budget;
    let mut spend = |cost| left.checked_sub(cost).map(|rest| left = rest).is_some();
    let mut grants: Vec<_> = requests.iter().map(|it| spend(it.cost(0)).then_some(0)).collect();
    if grants.contains(&None) {
        return grants;
    }
    let mut growing: Vec<_> = requests.iter().zip(grants.iter_mut().flatten()).collect();
    while !growing.is_empty() {
        growing.retain_mut(|(request, bytes)| {
            let Some(next) = request.description[**bytes..].chars().next() else { return false };
            let grown = **bytes + next.len_utf8();
            spend(request.cost(grown) - request.cost(**bytes)).then(|| **bytes = grown).is_some()
        });
    }
    grants
}
