"""Damages clean robots.txt files in other languages, code pages and escapes, with real encoders.

    damages.py OUT_DIR FILE... --seed N

Writes NAME.txt and NAME.meant for each damage.
"""

import argparse
import base64
import bz2
import gzip
import html
import json
import random
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, quote_plus

Damage = Callable[[str], bytes]

# A comment and two paths.
WORDS = {
    "ar": ("قواعد محركات البحث لهذا الموقع", "إدارة", "بحث"),
    "cs": ("Pravidla pro vyhledávače, změněno v březnu", "košík", "přihlášení"),
    "da": ("Regler for søgemaskiner, ændret på fredag", "søg", "indkøbskurv"),
    "de": ("Bitte nicht ändern, gültig für alle Crawler", "über-uns", "maße"),
    "el": ("Κανόνες για τις μηχανές αναζήτησης", "διαχείριση", "καλάθι"),
    "es": ("Reglas para los buscadores de la compañía", "administración", "niños"),
    "fr": ("Règles pour les moteurs, à ne pas déplacer", "privé", "bibliothèque"),
    "he": ("כללים למנועי חיפוש באתר הזה", "ניהול", "חיפוש"),
    "hu": ("Szabályok a keresőknek, ne módosítsd", "kosár", "hűség"),
    "ja": ("このファイルは編集しないでください", "検索", "会員ページ"),
    "ko": ("검색 엔진을 위한 설정 파일입니다", "관리자", "장바구니"),
    "lt": ("Taisyklės paieškos sistemoms, keista rugsėjį", "paieška", "užsakymų"),
    "pl": ("Reguły dla wyszukiwarek, proszę nie zmieniać", "zamówienia", "książki"),
    "pt": ("Regras para os motores de busca, não alterar", "promoções", "usuário"),
    "ru": ("Закрываем служебные разделы от индексации", "корзина", "личный-кабинет"),
    "th": ("กฎสำหรับเครื่องมือค้นหา", "ผู้ดูแล", "ค้นหา"),
    "tr": ("Arama motorları için kurallar, değiştirmeyin", "yönetim", "giriş"),
    "tw": ("搜尋引擎的規則，請勿修改", "會員", "購物車"),
    "uk": ("Правила для пошукових систем, не змінюйте їх", "кошик", "вхід"),
    "zh": ("禁止搜索引擎抓取以下目录", "目录", "购物车"),
}

CODE_PAGES = {
    "ar": "cp1256",
    "cs": "cp1250 iso8859_2 cp852",
    "da": "latin_1 cp850",
    "de": "cp850 cp437 mac_roman cp273",
    "el": "cp1253 iso8859_7 cp875",
    "es": "cp1252 cp037",
    "fr": "cp1252 mac_roman cp500",
    "he": "cp1255",
    "hu": "cp1250",
    "ja": "euc_jp cp932 iso2022_jp_2 utf_7",
    "ko": "euc_kr iso2022_kr",
    "lt": "cp1257",
    "pl": "cp1250 iso8859_2",
    "pt": "cp1252 utf_16_be",
    "ru": "koi8_r cp866 iso8859_5 mac_cyrillic utf_32",
    "th": "cp874",
    "tr": "cp1254 cp1026",
    "tw": "big5",
    "uk": "cp1251 koi8_u",
    "zh": "gb18030 utf_32_be",
}


def encoded(codec: str) -> Damage:
    return lambda text: text.encode(codec)


def iconv(codec: str) -> Damage:
    command = ["iconv", "-f", "UTF-8", "-t", codec]
    return lambda text: subprocess.check_output(command, input=text.encode())


def misread(data: bytes, codec: str) -> str:
    """As Windows decodes: a byte that the code page lacks becomes the control of that number."""
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in data)


def mojibake(codec: str) -> Damage:
    return lambda text: misread(text.encode(), codec).encode()


def each_line(form: str) -> Damage:
    return lambda text: "".join(form.format(line) for line in text.splitlines() if line).encode()


def escaped(damage: Damage) -> Damage:
    return lambda text: damage(html.escape(text))


def chunked(data: bytes, size: int) -> bytes:
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    return b"".join(b"%04X;n=1\r\n%s\r\n" % (len(it), it) for it in chunks) + b"0\r\n\r\n"


def directives(text: str) -> list[str]:
    return [it.strip() for it in re.findall(r"(?m)^[ \t]*[A-Za-z-]+:[^#\n]*", text)]


def crlf(text: str) -> str:
    return text.replace("\n", "\r\n")


DAMAGES: dict[str, Damage] = {
    **{f"{it}/{lang}": encoded(it) for lang, names in CODE_PAGES.items() for it in names.split()},
    "iconv-utf7/fr": iconv("UTF-7"),
    "iconv-iso2022cn/zh": iconv("ISO-2022-CN"),
    "iconv-ibm1047": iconv("IBM1047"),
    "iconv-ibm297/fr": iconv("IBM297"),
    "mojibake-1252/ja": mojibake("cp1252"),
    "mojibake-1252/fr": mojibake("cp1252"),
    "mojibake-1251/ru": mojibake("cp1251"),
    "mojibake-1250/pl": mojibake("cp1250"),
    "mojibake-mac/de": mojibake("mac_roman"),
    "mojibake-437/es": mojibake("cp437"),
    "mojibake-twice/tr": lambda text: mojibake("cp1252")(misread(text.encode(), "cp1252")),
    "utf16-as-1251/ru": lambda text: misread(text.encode("utf-16"), "cp1251").encode(),
    "utf16-as-utf8": lambda text: text.encode("utf-16").decode(errors="replace").encode(),
    "utf8-as-utf16": lambda text: (
        (text + "\n" * (len(text) % 2)).encode().decode("utf-16-le").encode()
    ),
    "utf16be-ftp/zh": lambda text: crlf(text).encode("utf-16-be").replace(b"\n", b"\r\n"),
    "utf16-without-cr": lambda text: crlf(text).encode("utf-16").replace(b"\r", b""),
    "utf32-ftp": lambda text: text.encode("utf-32").replace(b"\n", b"\r\n"),
    "php-json/el": lambda text: json.dumps(text).replace("/", "\\/").encode(),
    "json-twice": lambda text: json.dumps(json.dumps(text)).encode(),
    "json-lines": lambda text: json.dumps(text.splitlines(), indent=2).encode(),
    "json-gateway": lambda text: json.dumps({"statusCode": 200, "body": text}).encode(),
    "json-unquoted/de": lambda text: json.dumps(text)[1:-1].encode(),
    "python-ascii/fr": lambda text: ascii(text).encode(),
    "python-bytes/ko": lambda text: repr(text.encode()).encode(),
    "python-list": lambda text: repr(text.splitlines(keepends=True)).encode(),
    "javascript-module": lambda text: f"export default {json.dumps(text)};\n".encode(),
    "literal-crlf": lambda text: text.replace("\n", "\\r\\n").encode() + b"\n",
    "literal-at-ends": each_line("{}\\n\n"),
    "powershell-breaks": lambda text: text.replace("\n", "`r`n").encode() + b"\r\n",
    "echo-e-literal": lambda text: b"-e " + text.replace("\n", "\\n").encode() + b"\n",
    "echo-e-each": each_line("-e {}\n"),
    "single-quotes": each_line("'{}'\n"),
    "typographic-lines": each_line("“{}”\n"),
    "typographic-whole": lambda text: f"“{text.strip()}”\n".encode(),
    "typographic-values": lambda text: re.sub(
        r"(?m)^([\w-]+: *)([^\s#]+)", r"\1“\2”", text
    ).encode(),
    "entities/de": lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace"),
    "entities-twice": lambda text: html.escape(html.escape(text)).encode(),
    "entities-slashes": lambda text: html.escape(text).replace("/", "&#x2F;").encode(),
    "entities-breaks": lambda text: html.escape(text).replace("\n", "&#10;").encode(),
    "paragraphs": escaped(each_line("<p>{}</p>\n")),
    "divs": escaped(each_line('<div><span style="color: #222">{}</span></div>')),
    "nl2br": lambda text: crlf(text).replace("\r\n", "<br />\r\n").encode(),
    "chunks/ru": lambda text: chunked(text.encode(), 37),
    "chunked-gzip": lambda text: chunked(gzip.compress(text.encode()), 100),
    "no-breaks": lambda text: "".join(directives(text)).encode(),
    "tabs-for-breaks": lambda text: "\t".join(directives(text)).encode(),
    "base64": lambda text: base64.b64encode(text.encode()),
    "percent": lambda text: quote(text).encode(),
    "form": lambda text: quote_plus(text).encode(),
    "gzip-1251/ru": lambda text: gzip.compress(text.encode("cp1251")),
    "three-layers": lambda text: bz2.compress(json.dumps(html.escape(text)).encode()),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    args.out.mkdir(parents=True, exist_ok=True)
    for name, damage in DAMAGES.items():
        # The national forms of EBCDIC lack some of these.
        text = re.sub(r"(?m)^#.*[\\^`{|}~\[\]].*\n", "", rng.choice(args.files).read_text())
        meant = text.rstrip() + "\n\nUser-agent: LastBot\nDisallow: /*?page=1&sort=\n"
        if "/" in name:
            comment, first, second = WORDS[name.split("/")[1]]
            rules = f"Disallow: /{first}/\nDisallow: /{second}\n"
            meant = f"# {comment}\nUser-agent: FirstBot\n{rules}\n{meant}"
        stem = name.replace("/", "-")
        (args.out / f"{stem}.txt").write_bytes(damage(meant))
        (args.out / f"{stem}.meant").write_text(meant, encoding="utf-8")


if __name__ == "__main__":
    main()
