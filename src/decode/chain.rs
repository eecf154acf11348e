//! Layers that lie one inside another, and the text under them.

use std::sync::Arc;

use super::layer::Layer;
use crate::span::Span;

/// Fewer bytes than this that a layer leaves out are only its syntax.
const MIN_DROPPED: usize = 16;

/// The body or a part of it, decoded.
#[derive(Clone, Debug)]
pub struct Decoded {
    /// The bytes of the body that were read.
    pub span: Span,
    /// Whether they are the whole file.
    pub is_whole: bool,
    /// Never empty.
    layers: Vec<Layer>,
}

/// Some text under some layers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Excerpt<'a> {
    pub bytes: &'a [u8],
    /// Where it starts in the text of the last of the `layers`, or in the body if there is none.
    start: usize,
    layers: &'a [Layer],
}

impl Excerpt<'_> {
    /// The bytes of the body that `span` of the excerpt comes from.
    pub fn to_body(self, span: Span) -> Span {
        to_body(self.layers, span.shift(self.start))
    }
}

impl Decoded {
    /// The span of each layer must be one of its own input.
    pub(super) fn new(outermost: Layer, inner: Vec<Layer>, is_whole: bool) -> Self {
        let (span, mut layers) = (outermost.map.input(), vec![outermost]);
        for layer in inner {
            layers.push(Layer { span: to_body(&layers, layer.span), ..layer });
        }
        Self { span, is_whole, layers }
    }

    /// The layers, outermost first.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// What is under all layers.
    pub fn text(&self) -> &[u8] {
        self.layers.last().map_or(&[], Layer::text)
    }

    /// The bytes of the body that `span` of the [text](Self::text) comes from.
    pub fn to_body(&self, span: Span) -> Span {
        to_body(&self.layers, span)
    }

    /// The outer layers that are [wrappers](super::layer::Traits::is_wrapper).
    pub(crate) fn wrappers(&self) -> &[Layer] {
        let count = self.layers.iter().take_while(|layer| layer.traits.is_wrapper).count();
        &self.layers[..count]
    }

    /// What the layer at `index` was removed from.
    pub(crate) fn input_of<'a>(&'a self, index: usize, body: &'a [u8]) -> Excerpt<'a> {
        let layers = self.layers.get(..index).unwrap_or(&self.layers);
        Excerpt { bytes: layers.last().map_or(body, Layer::text), start: 0, layers }
    }

    /// The [text](Self::text).
    pub(crate) fn excerpt(&self) -> Excerpt<'_> {
        Excerpt { bytes: self.text(), start: 0, layers: &self.layers }
    }

    /// What the layers leave out, such as the other members of a JSON object.
    pub(crate) fn dropped<'a>(&'a self, body: &'a [u8]) -> impl Iterator<Item = Excerpt<'a>> {
        self.layers.iter().enumerate().flat_map(move |(index, layer)| {
            let input = self.input_of(index, body);
            let is_dropped =
                |(span, text): &(Span, &[u8])| text.len() <= 1 && span.len() >= MIN_DROPPED;
            let spans = layer.changes().filter(is_dropped).map(|(span, _)| span);
            spans.map(move |span| Excerpt {
                bytes: span.of(input.bytes),
                start: span.start,
                ..input
            })
        })
    }

    /// Lets `edit` overwrite parts of the text under each layer.
    pub(crate) fn edit_texts(&mut self, edit: &impl Fn(&mut [u8])) {
        for layer in &mut self.layers {
            edit(Arc::make_mut(&mut layer.text).as_mut_slice());
        }
    }

    /// Whether one of the layers was decoded to just these bytes.
    pub(crate) fn has_text(&self, bytes: &[u8]) -> bool {
        self.layers.iter().any(|layer| layer.text() == bytes)
    }
}

fn to_body(layers: &[Layer], span: Span) -> Span {
    layers.iter().rev().fold(span, |span, layer| layer.map.to_input(span))
}
