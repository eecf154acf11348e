//! Paths in other languages: legacy code pages, ISO-2022 and mojibake.

use std::io::Write;
use std::process::{Command, Stdio};

use encoding_rs::{GBK, ISO_2022_JP, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use robotscope::encoding::CodePage;

use super::{codes, kinds, revive};

fn rule(path: &str) -> String {
    format!("Disallow: /{}/\n", utf8_percent_encode(path, CONTROLS))
}

#[test]
fn the_file_settles_the_encoding_of_a_short_path() {
    for (encoding, path, evidence) in [
        (SHIFT_JIS, "管理", "# 検索エンジン向けの設定ファイルです"),
        (SHIFT_JIS, "管理", "Sitemap: https://example.jp/sitemap.xml"),
        (SHIFT_JIS, "表示", "Sitemap: https://example.jp/sitemap.xml"),
        (WINDOWS_1251, "чат", "Sitemap: https://example.com/map-%D1%87%D0%B0%D1%82.xml"),
        (WINDOWS_1250, "koń", "# Proszę nie zmieniać reguł"),
        (WINDOWS_1252, "niño", "# Reglas de la compañía para los buscadores"),
        // In this code page, the path is valid UTF-8 too.
        (GBK, "目录", "# 禁止搜索引擎抓取以下内容"),
    ] {
        let text = format!("{evidence}\nUser-agent: *\nDisallow: /{path}/\n");
        let repair = revive(&encoding.encode(&text).0).unwrap();
        assert!(repair.text.ends_with(&rule(path)), "{}", repair.text);
        assert_eq!(repair.rules, 2, "the legacy rule stays");
        assert!(!repair.needs_attention(), "{path}");
    }
}

#[test]
fn a_path_in_another_encoding_or_garbled_comes_back() {
    let file = |path: &str| format!("User-agent: *\nDisallow: /{path}/\n");
    let garble = |text: &str| WINDOWS_1252.decode(text.as_bytes()).0.into_owned();
    for (body, path, code) in [
        (ISO_2022_JP.encode(&file("お知らせ")).0.into_owned(), "お知らせ", "foreign-encoding"),
        (file("+BD8EPgQ4BEEEOg-").into(), "поиск", "foreign-encoding"),
        (file("п©п╬п╦я│п╨").into(), "поиск", "mojibake"),
        (file("鎼滅储").into(), "搜索", "mojibake"),
        (garble(&file("größe")).into(), "größe", "mojibake"),
        (garble(&garble(&file("管理"))).into(), "管理", "mojibake"),
        (WINDOWS_1251.decode(file("поиск").as_bytes()).0.into_owned().into(), "поиск", "mojibake"),
    ] {
        assert!(!kinds(&body).is_empty() && codes(&body).iter().all(|&it| it == code), "{path}");
        assert_eq!(revive(&body).unwrap().text, format!("User-agent: *\n{}", rule(path)));
    }
}

#[test]
#[ignore = "needs iconv"]
fn the_tables_of_code_pages_agree_with_iconv() {
    let dos = CodePage::extending_ascii().filter(|page| page.name().starts_with("IBM"));
    for page in dos.chain(CodePage::ebcdic()) {
        let bytes: Vec<u8> =
            (0x40..0xff).filter(|&byte| page.decode(&[byte]) != "\u{fffd}").collect();
        let mut iconv = Command::new("iconv")
            .args(["-f", page.name(), "-t", "UTF-8"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        iconv.stdin.take().unwrap().write_all(&bytes).unwrap();
        assert!(bytes.len() > 100);
        assert_eq!(
            iconv.wait_with_output().unwrap().stdout,
            page.decode(&bytes).as_bytes(),
            "{}",
            page.name()
        );
    }
}
