//! A file that is wholly in another format is its author's, so it is decoded and not withheld.

use std::borrow::Cow;

use crate::decode::Layer;
use crate::document::Document;
use crate::http::Response;
use crate::limits::Limits;

/// The text inside the wrappers of the body, and their names. One that is in doubt stays.
pub(super) fn unwrap<'a>(
    body: &'a [u8],
    response: Option<&Response>,
    limits: Limits,
) -> (Cow<'a, [u8]>, Vec<&'static str>) {
    let document = Document::new(body, response, limits);
    let wrappers = document.decoded_whole().map_or(&[][..], |decoded| decoded.wrappers());
    let certain: Vec<&Layer> = wrappers.iter().take_while(|layer| layer.doubt.is_none()).collect();
    let text = certain.last().map_or(Cow::Borrowed(body), |layer| layer.text().to_vec().into());
    (text, certain.iter().map(|layer| layer.name).collect())
}
