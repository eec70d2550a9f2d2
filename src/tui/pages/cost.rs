//! The Cost tab: the three tiers as bars, where the body's tokens go, and the library's total.

use std::cmp::Reverse;

use super::context::PreviewContext;
use crate::agent::claude::Status;
use crate::agent::claude::expand::Call;
use crate::agent::claude::release::READ_TOKENS;
use crate::analysis::cost::{self, ADVISED_TIER1, ADVISED_TIER2, Context, ListingCost, Tier3};
use crate::base::text::{counted, thousands};
use crate::skill::files::Kind;
use crate::tui::analysis::SkillId;
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::{compact, share, size};

const HEAVIEST: usize = 6;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId) {
    let (library, theme) = (&cx.library, out.theme);
    let (first, second) = (cost::tier1(library, entry), cost::tier2(library, entry));
    let third = cx.analysis.files(entry);
    cx.header(out, entry);
    out.heading("Tokens", format!("advised: {ADVISED_TIER1} and {}", thousands(ADVISED_TIER2)));
    out.meter("1 every request", share(first, ADVISED_TIER1), theme.tier1, thousands(first));
    if matches!(cx.entry(entry).status, Status::Dropped | Status::NameOnly) {
        let full = cost::full_tier1(library, entry);
        out.meter("  if described", share(full, ADVISED_TIER1), theme.muted, thousands(full));
    }
    out.meter("2 once triggered", share(second, ADVISED_TIER2), theme.tier2, thousands(second));
    let on_demand = share(third.tokens(), READ_TOKENS).min(1.0);
    out.meter("3 on demand", on_demand, theme.tier3, thousands(third.tokens()));
    let [loaded, all] =
        [0, third.tokens()].map(|it| cost::window_share(library, first + second + it));
    let window = compact(library.model.window);
    out.muted(format!(
        "{loaded:.2}% of the {window} window once triggered, {all:.2}% with every document."
    ));
    let listing = cx.analysis.listing_cost.unwrap_or_else(|| ListingCost::of(library));
    if let Some(prompt) = &cx.prompt {
        context(cx, out, entry, prompt, listing, &third);
    }
    out.heading("Heaviest sections", "share of tier 2");
    for section in cost::sections(library, entry).iter().take(HEAVIEST) {
        let part = share(section.tokens, second).min(1.0);
        out.meter(&section.title, part, theme.tier2, thousands(section.tokens));
    }
    files(out, Tier3::clone(&third));
    library_cost(cx, out, listing);
}

fn context(
    cx: &PreviewContext,
    out: &mut PreviewBuilder,
    entry: SkillId,
    prompt: &str,
    listing: ListingCost,
    files: &Tier3,
) {
    let loaded = Some((entry, Call::parse(prompt).map_or("", |call| call.arguments)));
    let Context { before, after } = Context::of(&cx.library, listing, prompt, loaded);
    let reads: usize = files.likely_reads(prompt).iter().filter_map(|cost| cost.tokens).sum();
    let (theme, most) = (out.theme, after + reads);
    out.heading("Context", "the listing and this prompt");
    out.meter("before", share(before, most), theme.tier1, thousands(before));
    out.meter("after it loads", share(after, most), theme.tier2, thousands(after));
    if reads > 0 {
        out.meter("+ likely reads", 1.0, theme.tier3, thousands(most));
    }
}

pub fn library_cost(cx: &PreviewContext, out: &mut PreviewBuilder, listing: ListingCost) {
    let (library, theme) = (&cx.library, out.theme);
    let bodies: usize = cx.analysis.facts.iter().filter_map(|facts| Some(facts.tokens?.1)).sum();
    out.heading("The whole library", "share of the window");
    let of_window = |tokens| share(tokens, library.model.window);
    out.meter("your listing", of_window(listing.own), theme.tier1, thousands(listing.own));
    out.meter(
        "bundled, about",
        of_window(listing.bundled),
        theme.tier1,
        thousands(listing.bundled),
    );
    out.meter("every body", of_window(bodies), theme.tier2, compact(bodies));
    let (tokens, part) =
        (counted(listing.total(), "token"), cost::window_share(library, listing.total()));
    out.muted(format!("Every request pays {tokens}, {part:.1}% of the window."));
}

fn files(out: &mut PreviewBuilder, mut tier3: Tier3) {
    let theme = out.theme;
    tier3.files.sort_by_key(|cost| (cost.file.kind != Kind::Document, Reverse(cost.tokens)));
    let most = tier3.files.iter().filter_map(|cost| cost.tokens).max().unwrap_or(0);
    if !tier3.files.is_empty() {
        out.heading("Files", "a (script) is free unless read");
    }
    for cost in tier3.files {
        let (style, figure) = match (cost.file.kind, cost.tokens) {
            (Kind::Script, Some(tokens)) => (theme.muted, format!("({})", compact(tokens))),
            (_, Some(tokens)) => (theme.tier3, thousands(tokens)),
            (_, None) => (theme.muted, size(cost.file.bytes)),
        };
        let name = cost.file.relative.rsplit('/').next().unwrap_or_default();
        out.hotspot(Target::File(cost.file.path.clone(), None), |out| {
            out.meter(name, share(cost.tokens.unwrap_or(0), most), style, figure);
        });
    }
    tier3.gaps.iter().for_each(|gap| out.bullet("!", theme.warning, gap));
}
