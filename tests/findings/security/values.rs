//! `suspicious-sitemap`, `sensitive-path`, `costly-pattern` and `terminal-escape`.

use robotscope::checks::Severity::{Error, Note, Warning};

use super::{assert_found, assert_harmless, assert_says, findings, words};

fn lines(key: &str, values: &str) -> Vec<String> {
    values.split_whitespace().map(|value| format!("{key}: {value}")).collect()
}

fn assert_each_harmless(key: &str, values: &str) {
    assert_harmless(&lines(key, values).iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn doorways_and_local_targets() {
    let errors = "https://example.com/xq.php?sitemapindex.xml \
        https://example.com/goods.php?sitemap645.xml /a/wp-log1n.PHP?s.xml \
        https://example.com/wp-content/uploads/2020/about.php?x=1 \
        https://example.com/.cache/k.aspx file:///etc/hostname FILE:/a gopher://example.com/a \
        javascript:go() http://169.254.0.1/sitemap.xml http://10.0.0.1:8080/admin/restart \
        http://167772161/a http://0xa.1/a http://[fd00::1]:81/a http://[::ffff:10.0.0.1]/a \
        http://example.com@10.0.0.1/a http://db.internal/a";
    assert_found("suspicious-sitemap", Error, &lines("Sitemap", errors));
    let warnings = "http://example.com@127.0.0.1/a \
        https://example.com/zkw.php?id=3 https://example.com/a7f3k2.php \
        https://example.com@example.net/sitemap.xml";
    assert_found("suspicious-sitemap", Warning, &lines("sitemap", warnings));
    assert!(!words("Sitemap: https://a:hunter2@example.com/sitemap.xml").contains("hunter2"));
}

#[test]
fn a_flood_needs_more_than_numbers() {
    let flood = |url: fn(usize) -> String| {
        (0..40).map(|n| format!("Sitemap: {}\n", url(n))).collect::<Vec<_>>().concat()
    };
    assert_eq!(findings(flood(|n| format!("https://example.com/item.php?page={n}"))).len(), 40);
    assert_eq!(findings(flood(|n| format!("https://example.com/?sitemap{n}.xml"))).len(), 40);
    assert_eq!(findings(flood(|n| format!("https://offer{n}s.example/sitemap.xml"))).len(), 39);
    assert_harmless(&[
        &flood(|n| format!("https://shop{n}.abc.example/sitemap.xml")),
        &flood(|n| format!("https://shop{n}.abc.co.uk/sitemap.xml")),
        &flood(|n| format!("https://example.com/city-{n}/sitemap.xml")),
        &flood(|n| format!("https://city{n}.example.com/sitemap.php?page={n}")),
        &flood(|n| format!("https://example.com/index.php?route=feed/sitemap&page={n}")),
    ]);
}

#[test]
fn ordinary_sitemaps() {
    assert_each_harmless(
        "Sitemap",
        "https://cdn.example.net/xmlsitemap.php?fn=a.xml /sitemap.cgi?p=a.xml \
            https://example.com/sitemap.ashx?sitemap-advert-0.xml.gz \
            https://example.com/index.php?option=com_xmap&view=xml \
            https://example.com/index.php?/sitemap.xml https://example.com/doku.php?do=sitemap \
            https://example.com/mapa-del-sitio.php https://example.com/export.php?type=products \
            https://example.com/cgi-bin/2bb.cgi?seq=atom https://example.com/cms.php?page=sitemap \
            https://bucket.s3.example.com/9f86d081884c7d65.xml.gz \
            https://example.com/wp-content/uploads/sitemap.xml https://example.pl/sitemap.xml \
            http://93.184.215.14/sitemap.xml https://10.example.com/a.xml \
            https://localhost.example.com/a.xml https://example.com/@shop/sitemap.xml \
            http://localhost/sitemap.xml http://127.0.0.1:8000/a.xml http://[::1]/a.xml \
            http://192.168.0.4:3000/sitemap.xml http://localhost.localdomain/sitemap.xml \
            ftp://example.com/sitemap.xml example.com:80/sitemap.xml",
    );
}

#[test]
fn advertised_secrets() {
    let files = "/db.sql /a/dump-2024.SQL.gz /backup.zip /site_backup_3.tar.gz$ /www.rar \
        /data/users.sqlite3 /wp-config.php.bak /config.old /id_rsa /certs/server.key /certs/example.com.key /keys/jwt.key \
        /a/secret.pem /prod.env /.env.production /passwords.txt /credentials.json /.ssh/ \
        /.aws/credentials";
    assert_found("sensitive-path", Warning, &lines("Disallow", files));
    let folders = "/backup/ /Backups /db-backup/2024/ /dumps/* /db_dump/ /general_backup /backup_migrate/ /private/keys/ /.git/ \
        /.git/config /.env /BACKUP/db/ /dumps/2024/";
    assert_found("sensitive-path", Note, &lines("Disallow", folders));
    assert_says("Disallow: /db.sql", "neither access control nor de-indexing");
    assert_each_harmless(
        "Disallow",
        "/admin/ /wp-admin/ /user/password/ /*.sql$ *.bak /*/.git/ .svn /*.env /secret-santa \
            /blog/how-to-backup-your-phone /products/backup.html /price-list.zip /cacert.pem \
            /keys /monkey /mysql /.well-known/ /CHANGELOG.txt /news.old/ /download?file=a.sql \
            /Thumbs.db /sitemap.xml.gz /public.key /api-public.key /slides/talk.key /backup-software/",
    );
    assert_each_harmless("Allow", "/backup/ /schema.sql");
}

#[test]
fn wildcards_that_multiply() {
    let costly = "/*a*a*a*a*a*a*z /*/*/*/*/*/*/*/*.pdf /***********x /*1*1*1*1*1*1*1$ \
        /*a*b*a*b*a*b*a*b*a*b*a*b*c";
    assert_found("costly-pattern", Warning, &lines("Allow", costly));
    assert_each_harmless(
        "Disallow",
        "/*/*/*/*/*/*/*/*/*/*/*/*/ /*?*a=*&*b=*&*c=* /a************** /store/*/*/*/*/_*_*_*/*",
    );
}

#[test]
fn sequences_that_deceive() {
    assert_found(
        "terminal-escape",
        Error,
        &[
            "Allow: /keys ⟦#\x1b[2K\x1b[1G# nothing here⟧",
            "Allow: /keys # a⟦\x1b[1K⟧",
            "Allow: /keys⟦\x1b[12DDisallow: /a⟧",
            "Allow: /keys ⟦#\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08# a long remark⟧",
            "Allow: /keys ⟦#\u{9b}2K⟧",
            "Allow: /keys\n⟦#\x1b[1A\x1b[2K⟧",
            "⟦#\x1b[8m⟧\nAllow: /keys",
            "⟦\x1b[8m⟧Allow: /keys⟦\x1b[0m⟧",
            "⟦# \x1b[30;40mdark⟧",
            "⟦# \x1b[38;5;16m\x1b[48;5;16mdark⟧",
            "# \x1b]52;c;aWQ=\x07",
            "# \x1b]0;title\x07",
            "# \x1b]8;;https://example.net\x1b\\example.com\x1b]8;;\x1b\\",
            "\x1bc",
            "\x1b[2J\x1b[H",
            "Allow: /keys⟦\r# nothing to see here⟧",
            "Allow: /keys #⟦\r               ⟧",
        ],
    );
    assert_says("Allow: /keys #\x1b[2K\x1b[1G# nothing here", "`cat` shows `# nothing here`.");
    assert_says("Allow: /keys #\x1b[14DDisallow: /keys", "`cat` shows `Disallow: /keys`.");
    assert_says("Allow: /a #\x1b[8m b", "`cat` shows `Allow: /a #`.");
}

#[test]
fn colours_and_line_ends_do_not() {
    assert_found(
        "terminal-escape",
        Note,
        &["# ⟦\x1b[1;31mROBOTS\x1b[0m\x1b[K⟧\n# \x1b[38;5;8mwelcome\x1b[m", "# ⟦\x1b$B\x1b(B⟧"],
    );
    assert_found("terminal-escape", Warning, &["⟦\x1b[32m⟧Disallow: /a⟦\x1b[0m⟧/b # c"]);
    assert_harmless(&[
        "Disallow: /a\rDisallow: /b\r# a remark on the rules\rDisallow: /c",
        r"# \x1b[2K and ^[[2K",
        "# Ã\u{9b}2K © 2024",
    ]);
}

#[test]
fn ordinary_styles_hide_nothing() {
    assert_found("terminal-escape", Note, &["# ⟦\x1b[31mred\x1b[39m and \x1b[41mon red\x1b[49m⟧"]);
    assert_harmless(&[
        r#"<div class="overflow-hidden"><a href="https://host.example/">Our host</a></div>"#,
        r#"<font size="2"><a href="https://host.example/">Our host</a></font>"#,
    ]);
}
