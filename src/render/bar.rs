//! A share as a horizontal bar, to an eighth of a cell.

/// The filled part and the empty track, together `columns` wide. Only nothing draws as empty, and
/// only the whole as full.
pub fn bar(share: f64, columns: usize) -> [String; 2] {
    let whole = columns * 8;
    let eighths = match share {
        1.0.. => whole,
        _ if share > 0.0 && columns > 0 => {
            ((share * whole as f64).round() as usize).clamp(1, whole - 1)
        }
        _ => 0,
    };
    let partial = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    ["█".repeat(eighths / 8) + partial, "·".repeat(columns - eighths.div_ceil(8))]
}

#[cfg(test)]
mod tests {
    use super::bar;

    #[test]
    fn unlike_shares_draw_unlike_bars() {
        let bars = [0.0, 0.001, 0.12, 0.24, 0.999, 1.0, 7.0].map(|share| bar(share, 4).concat());
        assert_eq!(bars, ["····", "▏···", "▌···", "█···", "███▉", "████", "████"]);
        assert_eq!(bar(0.5, 0).concat() + &bar(f64::NAN, 2).concat(), "··");
    }
}
