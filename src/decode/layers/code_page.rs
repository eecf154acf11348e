//! A legacy code page, such as windows-1251 or `Shift_JIS`.

use crate::decode::input::{Input, non_ascii_words};
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::line_counts::LineCounts;
use crate::decode::origin::Origin;
use crate::decode::output::Output;

static TRAITS: Traits = Traits {
    family: Family::CodePage,
    is_wrapper: false,
    undo: "write the text as UTF-8",
    remedy: "save the file as UTF-8",
};

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    if !input.classes.invalid_utf8 || LineCounts::of(bytes).directives == 0 {
        return None;
    }
    let lines = input.non_ascii_lines();
    let invalid =
        lines.clone().map(|line| line.of(bytes)).filter(|line| str::from_utf8(line).is_err());
    let origin = Origin::of(invalid, bytes, input.response)?;
    let page = origin.page()?;

    let mut output = Output::new(input);
    for line in lines.filter(|line| origin.explains(line.of(bytes))) {
        for word in non_ascii_words(bytes, line) {
            output.replace(word, page.decode(word.of(bytes)));
        }
    }
    let doubt = origin.is_weak_guess().then_some("its few bytes fit other encodings too");
    Some(output.finish(&TRAITS, page.name(), format!("saved as {}", page.name()))?.doubting(doubt))
}
