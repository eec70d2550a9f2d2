//! The Cost tab: the three tiers as bars, where the body's tokens go, and the library's total.

use std::cmp::Reverse;

use super::context::PreviewContext;
use crate::analysis::cost::{self, ContextCost, CostReport, Tier3};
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
    out.heading("Tokens", format!("for {}", library.model.id));
    let most =
        report.tiers.iter().map(|tier| tier.tokens).chain(report.full_tier1).max().unwrap_or(0);
    for (position, (tier, style)) in
        report.tiers.iter().zip([theme.tier1, theme.tier2, theme.tier3]).enumerate()
    {
        out.meter(
            &format!("{}: {}", tier.label, tier.part),
            share(tier.tokens, most),
            style,
            thousands(tier.tokens),
        );
        if let Some(full) = report.full_tier1.filter(|_| position == 0) {
            out.meter("  if described", share(full, most), theme.muted, thousands(full));
        }
    }
    for (tier, excess) in report.tiers.iter().filter_map(|tier| Some((tier, tier.excess()?))) {
        out.bullet("!", theme.warning, format!("Its {} is {excess}.", tier.part));
    }
    report
        .window_summary(library)
        .into_iter()
        .chain(cost::estimate_note(&library.model))
        .for_each(|it| out.muted(it));
    if let Some(cost) = cx.prompt.as_ref().and_then(|it| cx.analysis.context_cost(it, &[entry])) {
        context(out, &cost);
    }
    out.heading("Heaviest sections", "share of the body");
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
    let most = (listing.total() + bodies).max(library.model.window.unwrap_or(0));
    out.heading("The whole library", "tokens");
    let mut meter =
        |label, tokens, style| out.meter(label, share(tokens, most), style, thousands(tokens));
    meter("your listing", listing.own, theme.tier1);
    meter("bundled, about", listing.bundled, theme.tier1);
    meter("every body", bodies, theme.tier2);
    library
        .model
        .window
        .into_iter()
        .for_each(|window| meter("context window", window, theme.muted));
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
        out.hotspot(Target::File(cost.file.path.clone(), None), |out| {
            out.name_meter(
                &cost.file.relative,
                share(cost.tokens.unwrap_or(0), most),
                style,
                figure,
            );
        });
    }
    tier3.gaps.iter().for_each(|gap| out.bullet("!", theme.warning, gap));
}
