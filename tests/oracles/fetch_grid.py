"""The responses with which the real clients are tried: statuses, redirects, codings and types."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import brotli  # type: ignore[import-untyped]
from backports import zstd

RULES = b"User-agent: *\nDisallow: /a\n"
ROBOTS = "/robots.txt"


@dataclass
class Site:
    """The response for each path. A client that accepts no coding gets the one in `plain`."""

    name: str
    responses: dict[str, bytes]
    plain: dict[str, bytes] = field(default_factory=dict)


def response(status: int, body: bytes, *fields: str, kind: str | None = "text/plain") -> bytes:
    head = [f"HTTP/1.1 {status} Status", *fields, f"Content-Length: {len(body)}"]
    head += [f"Content-Type: {kind}"] if kind else []
    return "\r\n".join([*head, "Connection: close", "", ""]).encode() + body


def redirect(status: int, to: str, body: bytes = b"") -> bytes:
    return response(status, body, f"Location: {to}")


def coded(label: str, body: bytes, status: int = 200) -> bytes:
    return response(status, body, f"Content-Encoding: {label}")


def single(name: str, answer: bytes) -> Site:
    return Site(name, {ROBOTS: answer})


def chain(name: str, statuses: list[int], last: bytes, body: bytes = b"") -> Site:
    paths = [ROBOTS, *(f"/r{n}" for n in range(len(statuses)))]
    hops = {paths[n]: redirect(status, paths[n + 1], body) for n, status in enumerate(statuses)}
    return Site(name, {**hops, paths[-1]: last})


def gz(body: bytes, level: int = 9) -> bytes:
    return gzip.compress(body, level, mtime=0)


def raw_deflate(body: bytes) -> bytes:
    return zlib.compress(body, wbits=-15)


# The comments give a compressor something to gain, so that it does not store the rules as they are.
LONG = RULES + b"# a comment\n" * 20
CODINGS: dict[str, tuple[str, Callable[[bytes], bytes]]] = {
    "gzip": ("gzip", gz),
    "x-gzip": ("x-gzip", gz),
    "GZIP": ("GZIP", gz),
    "zlib": ("deflate", zlib.compress),
    "raw deflate": ("deflate", raw_deflate),
    "br": ("br", brotli.compress),
    "zstd": ("zstd", zstd.compress),
}


def statuses() -> Iterator[Site]:
    for status in [
        *(200, 201, 202, 203, 204, 226, 299),
        *(300, 301, 302, 303, 304, 305, 307, 308, 399),
        *(400, 401, 402, 403, 404, 405, 408, 410, 418, 429, 451, 499),
        *(500, 501, 502, 503, 504, 522, 599),
    ]:
        yield single(f"status {status}, empty", response(status, b""))
        if status not in (204, 304):
            yield single(f"status {status} with rules", response(status, RULES))


def redirects() -> Iterator[Site]:
    rules = response(200, RULES)
    for status in (201, 300, 301, 302, 303, 304, 305, 307, 308):
        yield chain(f"one {status}", [status], rules)
    for count in (2, 5, 6, 9, 10, 11, 12, 19, 20, 21, 22, 30):
        yield chain(f"{count} redirects", [301] * count, rules)
    for count in (1, 6, 11):
        for status in (403, 404, 503):
            yield chain(f"{count} redirects to {status}", [302] * count, response(status, RULES))
    yield chain("each kind of redirect", [301, 302, 303, 307, 308, 301], rules)
    yield single("a loop of one", redirect(301, ROBOTS))
    yield chain("a loop of three", [302, 302], redirect(302, ROBOTS))
    yield chain("a loop after two redirects", [301, 301], redirect(307, "/r1"))


def codings() -> Iterator[Site]:
    plain = {ROBOTS: response(200, LONG)}
    for name, (label, encode) in CODINGS.items():
        packed = encode(LONG)
        yield single(f"{name}, unasked", coded(label, packed))
        yield Site(f"{name}, if asked", {ROBOTS: coded(label, packed)}, plain)
        yield single(f"{name}, unlabelled", response(200, packed))
        yield single(f"plain text labelled {name}", coded(label, LONG))
        yield single(f"{name}, cut", coded(label, packed[:-6]))
    for label in ("identity", "none", "utf-8", "compress", ""):
        yield single(f"plain text labelled `{label}`", coded(label, LONG))
    for label in ("deflate", "br", "identity", "compress"):
        yield single(f"gzip labelled {label}", coded(label, gz(LONG)))
    yield single("gzip twice", coded("gzip, gzip", gz(gz(LONG))))
    yield single("gzip twice, labelled once", coded("gzip", gz(gz(LONG))))
    yield single("gzip, then br", coded("gzip, br", brotli.compress(gz(LONG))))
    yield single("gzip, then identity", coded("gzip, identity", gz(LONG)))
    yield single("identity, then gzip", coded("identity, gzip", gz(LONG)))
    yield single("gzip that stores the text", coded("gzip", gz(b"\n" + RULES, 0)))
    yield single("gzip with status 404", coded("gzip", gz(LONG), 404))


def texts() -> Iterator[Site]:
    text = "User-agent: *\nDisallow: /a\nDisallow: /\u00e9\n"
    for charset in ("utf-8", "utf-8-sig", "iso-8859-1", "utf-16", "utf-16le", "utf-32"):
        for label in dict.fromkeys(["", charset.removesuffix("-sig"), "utf-8", "utf-16"]):
            kind = f"text/plain; charset={label}" if label else "text/plain"
            yield single(f"{charset} as {kind}", response(200, text.encode(charset), kind=kind))
    for media in (None, "text/html", "application/json", "application/gzip", "audio/wav", "x"):
        yield single(f"rules as {media}", response(200, RULES, kind=media))


def odd_redirects() -> Iterator[Site]:
    rules = response(200, RULES)
    for name, location, path in [
        ("a relative Location", "r0", "/r0"),
        ("a Location with a query", "/r0?a=b", "/r0?a=b"),
        ("a Location with a fragment", "/r0#top", "/r0"),
        ("a Location with dot segments", "/x/../r0", "/r0"),
        ("a Location with a space", "/r 0", "/r%200"),
    ]:
        yield Site(name, {ROBOTS: redirect(302, location), path: rules})
    yield single("an empty Location", redirect(301, "", RULES))
    yield single("a Location with another scheme", redirect(301, "about:blank"))
    yield single("a Location with status 200", response(200, RULES, "Location: /r0"))
    yield single("a Location with status 404", response(404, b"", "Location: /r0"))
    yield single("a Refresh field", response(200, b"", "Refresh: 0; url=/r0"))
    for status in (306, 309, 399):
        yield chain(f"one {status}", [status], rules)
    yield chain("a 300 after two 301s", [301, 301, 300], rules)
    yield chain("redirects with rules of their own", [301, 302], response(200, b""), RULES)
    yield chain("a loop after 12 redirects", [301] * 12, redirect(301, "/r11"))
    yield chain("7 redirects to gzip", [308] * 7, coded("gzip", gz(LONG)))
    yield chain("15 redirects to mislabelled text", [307] * 15, coded("gzip", LONG))
    page = b'<html><head><meta http-equiv="refresh" content="0; url=/r0"></head></html>'
    for media in ("text/html", "text/plain"):
        refresh = response(200, page, kind=media)
        yield Site(f"a meta refresh as {media}", {ROBOTS: refresh, "/r0": rules})


def odd_codings() -> Iterator[Site]:
    packed, other = gz(LONG), b"User-agent: *\nDisallow: /b\n"
    yield single(
        "two gzip members", coded("gzip", gz(LONG[:14] + b"#" * 99) + gz(b"\n" + LONG[14:]))
    )
    yield single("gzip, then junk", coded("gzip", packed + b"junk"))
    yield single("gzip, then a line break", coded("gzip", packed + b"\n"))
    yield single("gzip, then NULs", coded("gzip", packed + bytes(8)))
    yield single("a line break, then gzip", coded("gzip", b"\n" + packed))
    yield single("gzip with a wrong checksum", coded("gzip", packed[:-8] + bytes(4) + packed[-4:]))
    yield single("an empty file in gzip", coded("gzip", gz(b"")))
    yield single("nothing, labelled gzip", coded("gzip", b""))
    yield single("zlib labelled gzip", coded("gzip", zlib.compress(LONG)))
    yield single("zlib labelled x-deflate", coded("x-deflate", zlib.compress(LONG)))
    yield single("plain text labelled x-deflate", coded("x-deflate", LONG))
    yield single("gzip once, labelled twice", coded("gzip, gzip", packed))
    yield single("plain text labelled twice", coded("gzip, gzip", LONG))
    yield single("gzip under an unknown coding", coded("none, gzip", packed))
    yield single("gzip with a final comma", coded("gzip,", packed))
    yield single("gzip with a parameter", coded("gzip;q=1", packed))
    twice = ["Content-Encoding: gzip"] * 2
    yield single("gzip twice, in two fields", response(200, gz(packed), *twice))
    yield single("gzip with status 503", coded("gzip", packed, 503))
    yield single("mislabelled text with status 404", coded("gzip", LONG, 404))
    yield single("gzip around UTF-16", coded("gzip", gz(LONG.decode().encode("utf-16"))))
    stale = {ROBOTS: coded("gzip", packed)}
    yield Site("a stale gzip copy", stale, {ROBOTS: response(200, other)})
    yield Site("gzip, or else 406", stale, {ROBOTS: response(406, b"")})
    yield Site("gzip, or else a redirect", stale, {ROBOTS: redirect(302, "/b")})
    yield Site("mislabelled if asked", {ROBOTS: coded("br", LONG)}, {ROBOTS: response(200, LONG)})


def refreshes() -> Iterator[Site]:
    def meta(content: str) -> str:
        return f'<meta http-equiv="refresh" content="{content}">'

    def page(markup: str, media: str | None) -> bytes:
        return response(200, f"<html>{markup}".encode(), kind=media)

    rules, usual = response(200, RULES), meta("0; url=/r0")
    contents = ("0; /r0", "0,/r0", "1.5 URL='/r0'", "99; url=/r0", "100; url=/r0", "5", "url=/r0")
    wrappers = (
        "<noscript>{}</noscript>",
        "<!-- {} -->",
        "<script>{}</script>",
        "<script></script>{}",
    )
    for markup in [*map(meta, contents), *(wrapper.format(usual) for wrapper in wrappers)]:
        yield Site(markup, {ROBOTS: page(markup, "text/html"), "/r0": rules})
    for media in (None, "application/octet-stream", "application/xhtml+xml"):
        yield Site(f"a meta refresh as {media}", {ROBOTS: page(usual, media), "/r0": rules})
        moved = {ROBOTS: redirect(302, "/a.html"), "/a.html": page(usual, media), "/r0": rules}
        yield Site(f"a redirect to a meta refresh as {media}", moved)


def sites() -> list[Site]:
    groups = (statuses, redirects, codings, texts, odd_redirects, odd_codings, refreshes)
    return [site for group in groups for site in group()]
