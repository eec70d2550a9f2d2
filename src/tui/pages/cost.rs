//! The Cost tab: the three tiers as bars, where the body's tokens go, and the library's total.

use std::cmp::Reverse;

use super::context::PreviewContext;

use crate::agent::claude::release::READ_TOKENS;
use crate::analysis::cost::{self, ADVISED_TIER1, ADVISED_TIER2, ContextCost, CostReport, Tier3};
use crate::base::text::thousands;
use crate::library::SkillId;
use crate::skill::files::Kind;
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::{compact, share, size};

const HEAVIEST: usize = 6;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId) {
    let (library, theme) = (&cx.library, out.theme);
    let report = CostReport::new(library, entry, cx.analysis.files(entry));
    cx.header(out, entry);
    out.heading("Tokens", format!("advised: {ADVISED_TIER1} and {}", thousands(ADVISED_TIER2)));
    for ((tier, style), number) in
        report.tiers.iter().zip([theme.tier1, theme.tier2, theme.tier3]).zip(1..)
    {
        let part = tier
            .advised
            .map_or(share(tier.tokens, READ_TOKENS).min(1.0), |it| share(tier.tokens, it));
        out.meter(&format!("{number} {}", tier.label), part, style, thousands(tier.tokens));
        if let Some(full) = report.full_tier1.filter(|_| number == 1) {
            out.meter("  if described", share(full, ADVISED_TIER1), theme.muted, thousands(full));
        }
    }
    report
        .window_summary(library)
        .into_iter()
        .chain(cost::estimate_note(&library.model))
        .for_each(|it| out.muted(it));
    if let Some(cost) = cx.prompt.as_ref().and_then(|it| cx.analysis.context_cost(it, &[entry])) {
        context(out, &cost);
    }
    out.heading("Heaviest sections", "share of tier 2");
    for section in report.sections(library).iter().take(HEAVIEST) {
        let part = share(section.tokens, report.tiers[1].tokens).min(1.0);
        out.meter(&section.title, part, theme.tier2, thousands(section.tokens));
    }
    files(out, Tier3::clone(&report.files));
    library_cost(cx, out);
}

fn context(out: &mut PreviewBuilder, cost: &ContextCost) {
    let reads: usize = cost.likely_reads.iter().map(|(_, tokens)| tokens).sum();
    let (theme, most) = (out.theme, cost.after + reads);
    out.heading("Context", "the listing and this prompt");
    out.meter("before", share(cost.before, most), theme.tier1, thousands(cost.before));
    out.meter("after it loads", share(cost.after, most), theme.tier2, thousands(cost.after));
    if reads > 0 {
        out.meter("+ likely reads", 1.0, theme.tier3, thousands(most));
    }
}

pub fn library_cost(cx: &PreviewContext, out: &mut PreviewBuilder) {
    let (library, theme, listing) = (&cx.library, out.theme, cx.analysis.listing_cost());
    let bodies: usize = cx.analysis.facts.iter().filter_map(|facts| Some(facts.tokens?.1)).sum();
    let window = library.model.window;
    out.heading("The whole library", if window.is_some() { "share of the window" } else { "" });
    let part = |tokens| share(tokens, window.unwrap_or(listing.total() + bodies));
    out.meter("your listing", part(listing.own), theme.tier1, thousands(listing.own));
    out.meter("bundled, about", part(listing.bundled), theme.tier1, thousands(listing.bundled));
    out.meter("every body", part(bodies), theme.tier2, compact(bodies));
    out.muted(listing.summary(library));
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
