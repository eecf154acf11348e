//! Finding the chain of layers that ends in a robots.txt.

use super::chain::Decoded;
use super::input::Input;
use super::layer::{Family, Layer, OVER_LIMIT};
use super::layers;
use super::line_counts::LineCounts;
use crate::bytes::until;
use crate::encoding::{self, ByteClasses};
use crate::limits::Truncation;
use crate::parser::{GOOGLE, Reach};
use crate::payload;
use crate::span::{Span, SpanSet};

/// The most layers in a chain.
const MAX_DEPTH: usize = 4;

/// How many layers may be tried in all. Each decoder knows its layer by its signs, so a real file
/// takes hardly more than it has.
const MAX_TRIES: usize = 12;

/// The chain over the whole body, if there is one, and then each part that is encoded by itself.
/// The truncation is there if the search hit a bound.
pub(crate) fn find(input: Input<'_>) -> (Vec<Decoded>, Option<Truncation>) {
    let parts = layers::parts(input);
    let mut search = Search { tries: MAX_TRIES, gave_up: false, is_too_deep: false };
    let whole = search.chain(input, &parts, MAX_DEPTH);
    let whole = whole.map(|(outermost, inner)| Decoded::new(outermost, inner, true));

    // Wide text that a repair made whole was misread before.
    let is_new = |part: &Layer| {
        whole
            .as_ref()
            .is_none_or(|it| part.traits.family != Family::Wide && !it.has_text(part.text()))
    };
    let parts: Vec<Decoded> = parts
        .into_iter()
        .filter(is_new)
        .map(|part| Decoded::new(part, Vec::new(), false))
        .collect();
    let all: Vec<Decoded> = whole.into_iter().chain(parts).collect();
    let is_cut = all.iter().flat_map(Decoded::layers).any(|layer| layer.doubt == Some(OVER_LIMIT));
    let truncation = (is_cut || search.gave_up || search.is_too_deep)
        .then(|| Truncation { what: "layers".to_owned(), omitted: 1 });
    (all, truncation)
}

struct Search {
    tries: usize,
    gave_up: bool,
    /// Whether the last layer that a chain may have is a wrapper with more inside.
    is_too_deep: bool,
}

impl Search {
    /// The first layer under which there is a robots.txt, with the layers in between.
    fn chain(
        &mut self,
        input: Input<'_>,
        parts: &[Layer],
        depth: usize,
    ) -> Option<(Layer, Vec<Layer>)> {
        if let Some(chain) = self.first_to_robots_txt(layers::repairs(input), input, depth) {
            return Some(chain);
        }
        // These are proved by their structure, whatever they hold.
        if !input.is_text()
            && let unpadded = input.unpadded()
            && let Some(container) = parts.iter().find(|part| part.span.covers(unpadded))
        {
            return Some((container.clone(), self.under(container, input, depth)));
        }
        self.first_to_robots_txt(layers::candidates(input), input, depth)
    }

    fn first_to_robots_txt(
        &mut self,
        mut candidates: impl Iterator<Item = Layer>,
        input: Input<'_>,
        depth: usize,
    ) -> Option<(Layer, Vec<Layer>)> {
        while !self.gave_up
            && let Some(layer) = candidates.next()
        {
            let inner = self.under(&layer, input, depth);
            let is_robots_txt =
                LineCounts::of(inner.last().unwrap_or(&layer).text()).is_robots_txt();
            self.is_too_deep |= !is_robots_txt && depth == 1 && layer.traits.is_wrapper;
            if is_robots_txt || self.is_too_deep {
                let doubt = revives_comment(input.bytes, &layer)
                    .then_some("it would make a directive of what is now in a comment");
                return Some((layer.doubting(doubt), inner));
            }
        }
        None
    }

    /// The layers in the text of `layer`, which was removed from `outer`.
    fn under(&mut self, layer: &Layer, outer: Input<'_>, depth: usize) -> Vec<Layer> {
        self.gave_up |= self.tries == 0;
        self.tries = self.tries.saturating_sub(1);
        if depth <= 1 || self.gave_up {
            return Vec::new();
        }
        let bytes = layer.text();
        let classes = ByteClasses::of(bytes);
        let inventory = payload::find_by_classes(bytes, classes, outer.limit);
        let payloads: Vec<Span> = inventory.payloads.iter().map(|payload| payload.span).collect();
        let encoding = encoding::scan(bytes, classes, &payloads);
        let input = Input { bytes, classes, inventory: &inventory, encoding: &encoding, ..outer };
        let chain = self.chain(input, &layers::parts(input), depth - 1);
        chain.into_iter().flat_map(|(first, inner)| [first].into_iter().chain(inner)).collect()
    }
}

/// Whether the input works as a robots.txt, and removing the layer takes a directive out of one
/// of its comments. The comment may quote a script, or be an intruder's.
fn revives_comment(input: &[u8], layer: &Layer) -> bool {
    if layer.traits.is_wrapper || LineCounts::of(input).directives < 2 {
        return false;
    }
    let lines = |text| GOOGLE.lines(text).take_while(|line| line.reach != Reach::Past);
    // The `#` of a character reference starts no comment for the author.
    let is_meant = |comment: &Span| !until(input, comment.start).ends_with(b"&");
    let comments =
        SpanSet::new(lines(input).filter_map(|line| line.comment()).filter(is_meant).collect());
    let mut keys = lines(layer.text()).filter_map(|line| line.key().and(line.record));
    keys.any(|record| comments.overlaps(layer.map.to_input(record.spelling)))
}
