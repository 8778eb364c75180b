from harness.transformation import Transformation, fields

FEEDS = {
    "/rss": """<rss xmlns:atom="urn:atom"><channel><title>News</title>
      <item><title> 緑茶 </title><atom:link href="no"/><link>http://localhost/1</link><guid>1</guid>
        <description><![CDATA[<b>Tea</b> &amp; cake]]></description><pubDate>Tue, 05 Mar 2024 13:30:00 +0100</pubDate></item>
      <item><title>Old</title><pubDate>Mon, 01 Jan 24 00:00 GMT</pubDate></item></channel></rss>""",
    "/atom": """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Rice</title><id>2</id>
      <link rel="edit" href="no"/><link href="http://localhost/2"/><content>long</content><summary>short</summary>
      <updated>2024-04-01T00:00:00Z</updated><published>2024-03-06T09:00:00.25+09:00</published></entry></feed>""",
}


def columns(spec):
    return {"field": [{**field, "column": field["name"], "repeat": False} for field in fields(spec)["field"]]}


def test_rss_and_atom(samovar, ktr, web):
    web.respond = lambda request: (200, FEEDS[request.target].encode(), {})
    urls = {"url": [web.url + path for path in FEEDS]}
    ktr.source("RssInput", urls=urls, fields=columns("title, link, guid, descriptiontext, pubdate:Date"))
    assert samovar.rows(ktr) == [
        ["緑茶", "http://localhost/1", "1", "Tea & cake", "2024-03-05T12:30:00Z"],
        ["Old", None, None, None, "2024-01-01T00:00:00Z"],
        ["Rice", "http://localhost/2", "2", "short", "2024-03-06T00:00:00Z"],
    ]
    ktr = Transformation().grid("feed", [[url] for url in urls["url"]])
    added = {"include_url": True, "url_Field": "url", "rownum": True, "rownum_field": "n"}
    options = {"url_in_field": True, "url_field_name": "feed", "read_from": "2024-02-01", **added}
    rss, atom = urls["url"]
    assert samovar.rows(ktr.step("RssInput", **options, fields=columns("pubdate"))) == [
        [rss, "3/5/24 12:30 PM", rss, 1],
        [atom, "3/6/24 12:00 AM", atom, 2],
    ]


def test_a_missing_feed_fails(samovar, ktr, web):
    web.respond = lambda _: (404, b"", {})
    assert "/gone" in samovar.fails(ktr.source("RssInput", urls={"url": f"{web.url}/gone"}, fields=columns("title")))
