//! Every codec on the output of its own reference encoder.

use base64::prelude::{BASE64_STANDARD, Engine};
use robotscope::decompress::{Codec, Ending, decompress};

/// [`text`] as `gzip`, zlib, `brotli`, `zstd`, `bzip2` and `xz -9` write it.
#[rustfmt::skip]
const STREAMS: [(Codec, &str); 7] = [
    (Codec::Gzip, "H4sIAAAAAAAAAwstTi3STUxPzSuxUtDicsksTszJyS+3UtAvKMosSyxJ1ecKpYIKAAM3ToBmAAAA"),
    (Codec::Zlib, "eJwLLU4t0k1MT80rsVLQ4nLJLE7Myckvt1LQLyjKLEssSdXnCqWCCgDscyIw"),
    (Codec::Deflate, "Cy1OLdJNTE/NK7FS0OJyySxOzMnJL7dS0C8oyixLLEnV5wqlggoA"),
    (Codec::Brotli, "H2UA+J0Htg1ruxGerZQmh32tQFQ1J19U5BKkLK1adLqTVWb5RsewBiy1sNtv4SfijQA="),
    (Codec::Zstd, "KLUv/QRYVQEAJAJVc2VyLWFnZW50OiAqCkRpc2FsbG93OiAvcHJpdmF0ZS8KAQCKgqonTp3j8A=="),
    (Codec::Bzip2, "QlpoOTFBWSZTWcFHrGoAABHfgAAQQBKAEAQAAgAipd2AIABUV+qAABpoV/qqepkAxBpCakk3bhD1htJu+YUXZrrOUPHTJY4UQQ8THinxdyRThQkMFHrGoA=="),
    (Codec::Xz, "/Td6WFoAAATm1rRGAgAhARwAAAAQz1jM4ABlACldACqcyKdTi5vwzkRoOlz4By/XdnyfY9RIlUzhui4Xmndwn8f2ZbobOAAAAAAAAIv3GsHQg+qZAAFFZgbKWQkftvN9AQAAAAAEWVo="),
];

fn text() -> Vec<u8> {
    b"User-agent: *\nDisallow: /private/\n".repeat(3)
}

fn streams() -> impl Iterator<Item = (Codec, Vec<u8>)> {
    STREAMS.into_iter().map(|(codec, text)| (codec, BASE64_STANDARD.decode(text).expect("base64")))
}

#[test]
fn a_stream_ends_exactly_where_it_should() {
    for (codec, stream) in streams() {
        let out = decompress(codec, &[&stream[..], b"\nAllow: /\n"].concat(), text().len());
        assert_eq!((out.ending, out.consumed), (Ending::Complete, stream.len()), "{codec:?}");
        assert_eq!(out.bytes, text(), "{codec:?}");
    }
}

#[test]
fn members_are_joined() {
    for (codec, stream) in streams().filter(|(codec, _)| codec.magic().is_some()) {
        let out = decompress(codec, &stream.repeat(2), 1000);
        assert_eq!((out.ending, out.bytes), (Ending::Complete, text().repeat(2)), "{codec:?}");
    }
}

#[test]
fn every_prefix_is_cut_short() {
    for (codec, stream) in streams() {
        for len in 1..stream.len() {
            let out = decompress(codec, &stream[..len], 1000);
            assert_eq!(out.ending, Ending::CutShort, "{codec:?} at {len}");
            assert!(text().starts_with(&out.bytes), "{codec:?} at {len}");
        }
    }
}

#[test]
fn the_limit_is_exact() {
    for (codec, stream) in streams() {
        let limit = text().len() - 1;
        let out = decompress(codec, &stream, limit);
        assert_eq!(
            (out.ending, &out.bytes[..]),
            (Ending::OverLimit, &text()[..limit]),
            "{codec:?}"
        );
    }
}

#[test]
fn a_wrong_checksum_is_damage() {
    for (codec, mut stream) in streams() {
        if !matches!(codec, Codec::Deflate | Codec::Brotli) {
            let last = stream.len() - 2;
            stream[last] ^= 1;
            assert_eq!(decompress(codec, &stream, 1000).ending, Ending::Damaged, "{codec:?}");
        }
    }
}
