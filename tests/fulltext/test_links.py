import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.errors import WrongCall
from corescrapy.formats.pages import read_page
from corescrapy.fulltext.links import Pattern, anchors, from_record, page_candidates, record_candidates
from corescrapy.fulltext.links.declared import FINDERS
from corescrapy.fulltext.links.platforms import FALLBACKS, TO_FILE
from corescrapy.model import Record

SITE = "https://archive.example.org"
URL = f"{SITE}/items/701/"
UUID = "0a1b2c3d-0000-4000-8000-0123456789ab"
PDF_TAG = '<meta name="citation_pdf_url" content="{}">'


def on_page(html, url=URL, patterns=(), **headers):
    body = html if isinstance(html, str) else json.dumps(html)
    return page_candidates(read_page(body.encode(), url, 200, headers), patterns)


def of_record(*links, patterns=(), **fields):
    record = Record(**{"source": "s", "source_id": "1", "title": "Limpets", "links": list(links), **fields})
    return record_candidates(record, patterns)


def paths(candidates):
    return [candidate.url.removeprefix(URL).removeprefix(SITE) for candidate in candidates]


def bitstreams(*names):
    return {
        "_embedded": {"bitstreams": [{"name": n, "_links": {"content": {"href": f"/{n[0]}/content"}}} for n in names]}
    }


def bundles(**by_name):
    return {"_embedded": {"bundles": [{"name": name, **bundle} for name, bundle in by_name.items()]}}


SCIENCEDIRECT = {"urlMetadata": {"path": "pii", "pii": "S1", "pdfExtension": "/pdfft", "queryParams": {"md5": "f"}}}
ON_PAGES = [
    (
        "signposting_item",
        '<link rel="item" type="application/pdf" href="/a"><link rel=item type=text/csv href=b>',
        "/a",
    ),
    ("signposting_item", '</a>; rel="item"; type="application/pdf"; anchor="/",\n</b>; rel=author', "/a"),
    ("signposting_item", {"linkset": [{"item": [{"href": "/a", "type": "application/pdf"}]}]}, "/a"),
    ("signposting_untyped", '<link rel="item" href="/a">', "/a"),
    ("link_set", '<link rel="linkset" href="/links">', "/links"),
    (
        "citation_pdf_url",
        '<meta property="bepress_citation_pdf_url" content="/v.cgi?a=1&amp;amp;c=2">',
        "/v.cgi?a=1&c=2",
    ),
    ("citation_pdf_url", PDF_TAG.format("http://localhost:4000/a.pdf"), "/a.pdf"),
    ("eprints_document_url", '<meta name="eprints.document_url" content="/1/a.pdf">', "/1/a.pdf"),
    ("alternate_pdf", '<link rel="alternate" type="application/pdf" href="/a">', "/a"),
    (
        "tagged_file",
        f'<meta name="DC.identifier" content="{SITE}/a.pdf"><meta name="DC.relation" content="{SITE}/2">',
        "/a.pdf",
    ),
    ("sciencedirect_json", f'<script>{{"pdfDownload":{json.dumps(SCIENCEDIRECT)}}}</script>', "/pii/S1/pdfft?md5=f"),
    ("embedded_file", '<embed type="application/pdf" src="/a">', "/a"),
    ("frame", '<iframe src="/a"></iframe>', "/a"),
    ("refresh", "<meta http-equiv=refresh content=\"2; URL='/a'\">", "/a"),
    ("script_url", r'<script>var data = {"pdfUrl": "\/a.pdf"}</script>', "/a.pdf"),
    ("dspace_api", {"type": "item", "_links": {"bundles": {"href": "/bundles"}}}, "/bundles?embed=bitstreams"),
    ("dspace_api", bundles(ORIGINAL={"_links": {"bitstreams": {"href": "/list"}}}), "/list"),
    ("dspace_api_file", bitstreams("a.pdf", "b.zip"), "/a/content"),
    (
        "dspace_api_file",
        bundles(
            LICENSE={"_embedded": {"bitstreams": bitstreams("l.pdf")}},
            ORIGINAL={"_embedded": {"bitstreams": bitstreams("a.pdf")}},
        ),
        "/a/content",
    ),
    ("pdf_anchor", '<base href="/x/"><a href="la thèse.pdf#page=2">Open</a>', "/x/la%20thèse.pdf"),
    ("pdf_anchor", "<button onclick=\"window.open('/a.pdf')\">Open</button>", "/a.pdf"),
    ("download_anchor", '<a href="/bitstream/1/701/1/main">Open</a>', "/bitstream/1/701/1/main"),
    ("labelled_anchor", '<a href="https://other.example.net/get/1">PDF</a>', "https://other.example.net/get/1"),
    ("labelled_anchor", '<a href="/a"><img src="/icons/pdf.gif"></a>', "/a"),
    ("full_text_anchor", '<a href="/a">Texte intégral</a>', "/a"),
]


@pytest.mark.parametrize(("signal", "html", "path"), ON_PAGES)
def test_each_signal_of_a_page(signal, html, path):
    found = on_page(html)
    assert ([candidate.signal for candidate in found], paths(found)) == ([signal], [path])


PLATFORMS = [
    ("pdf_viewer", "/js/viewer.html?file=%2Fget%2F1%3Fa%3D1%26b%3D2#zoom", "/get/1?a=1&b=2"),
    ("ojs_download", "/index.php/j/article/view/12/34", "/index.php/j/article/download/12/34"),
    ("invenio_file", "/records/12/preview/a.pdf?x=0", "/records/12/files/a.pdf?download=1"),
    (
        "islandora_object",
        "/islandora/object/a%3A1/datastream/PDF/view",
        "/islandora/object/a%3A1/datastream/PDF/download",
    ),
    ("plone_file", "/papers/a.pdf/view", "/papers/a.pdf"),
    ("arxiv_pdf", "http://arxiv.org/abs/2101.00001v2", "https://arxiv.org/pdf/2101.00001v2"),
    ("hal_document", "https://inria.hal.science/hal-00000001v2", "https://inria.hal.science/hal-00000001v2/document"),
    ("pmc_pdf", "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC1", "https://pmc.ncbi.nlm.nih.gov/articles/PMC1/pdf/"),
    ("figshare_file", "/articles/thesis/Limpets/12?file=34", "/ndownloader/files/34"),
    ("scielo_pdf", "/j/ab/a/Xy12/?lang=pt", "/j/ab/a/Xy12/?format=pdf&lang=pt"),
    ("contentdm_download", "/cdm/ref/collection/etd/id/12", "/digital/api/collection/etd/id/12/download"),
    ("osf_download", "https://osf.io/preprints/socarxiv/abc12/", "https://osf.io/abc12/download"),
    ("openreview_pdf", "https://openreview.net/forum?id=a-1", "https://openreview.net/pdf?id=a-1"),
    (
        "biorxiv_pdf",
        "https://www.biorxiv.org/content/10.1101/1v1?rss=1",
        "https://www.biorxiv.org/content/10.1101/1v1.full.pdf",
    ),
    ("highwire_pdf", "/content/1/2/3.full.pdf+html", "/content/1/2/3.full.pdf"),
    (
        "wiley_pdfdirect",
        "https://a.wiley.com/doi/pdf/10.1002/a?cookieSet=1",
        "https://a.wiley.com/doi/pdfdirect/10.1002/a",
    ),
    ("atypon_pdf", "/doi/full/10.1234/a?af=R", "/doi/pdf/10.1234/a"),
    (
        "springer_pdf",
        "https://link.springer.com/article/10.1007/a",
        "https://link.springer.com/content/pdf/10.1007/a.pdf",
    ),
    ("nature_pdf", "https://www.nature.com/articles/s1-2", "https://www.nature.com/articles/s1-2.pdf"),
    (
        "ieee_pdf",
        "https://a.ieee.org/stamp/stamp.jsp?arnumber=1",
        "https://a.ieee.org/stampPDF/getPDF.jsp?tp=&arnumber=1",
    ),
    (
        "plos_pdf",
        "https://a.plos.org/one/article?id=10.1371/a",
        "https://a.plos.org/one/article/file?id=10.1371/a&type=printable",
    ),
    ("mdpi_pdf", "https://www.mdpi.com/1234-5679/1/2/3/htm", "https://www.mdpi.com/1234-5679/1/2/3/pdf"),
    (
        "frontiers_pdf",
        "https://frontiersin.org/articles/10.3389/a/full",
        "https://frontiersin.org/articles/10.3389/a/pdf",
    ),
]
WAYS_BACK = [
    ("ojs_landing_page", "/j/article/view/12/34", "/j/article/view/12"),
    ("dspace_content", f"/bitstreams/{UUID}/download", f"/server/api/core/bitstreams/{UUID}/content"),
    ("dspace_item", "/xmlui/bitstream/handle/1/2/a.pdf", "/xmlui/handle/1/2"),
    ("eprints_item", "/id/eprint/12/1/a.pdf", "/id/eprint/12/"),
]


@pytest.mark.parametrize(("signal", "link", "file"), PLATFORMS)
def test_each_platform_rule(signal, link, file):
    found = of_record(link if "://" in link else SITE + link)
    assert (found[0].signal, paths(found)[0], len(found)) == (signal, file, 2)
    assert found[0].score >= 80


@pytest.mark.parametrize(("signal", "path", "other"), WAYS_BACK)
def test_fallbacks_apply_only_after_a_page_was_fetched(signal, path, other):
    last = on_page("<p>Nothing here</p>", SITE + path)[-1]
    assert (last.signal, last.url) == (signal, SITE + other)
    assert other not in paths(of_record(SITE + path))


def test_a_record_gives_files_then_pages_then_resolvers():
    links = ["https://hdl.handle.net/1/2", f"{SITE}/other", f"{SITE}/download/2", f"{SITE}/a.pdf"]
    found = of_record(
        *links,
        url=URL,
        doi="10.1234/a#1",
        identifiers=["pmcid:PMC1", "arxiv:2101.00001"],
        source=f"{SITE}/server/oai/request",
        source_id="oai:archive:1/2",
    )
    of_dspace = [signal for signal in from_record.SIGNALS if signal is not from_record.RECORD_PAGE]
    assert [candidate.signal for candidate in found] == [signal.name for signal in of_dspace]
    assert (found[4].url, found[-1].url) == (f"{SITE}/handle/1/2", "https://doi.org/10.1234/a%231")


def test_a_record_s_useless_links_are_left_out_and_doubtful_ones_wait():
    useless = [f"{SITE}/a.PPTX", f"{SITE}/a.pdf.jpg", "bitstream.baseUrl/a.pdf", "https://creativecommons.org/by"]
    assert paths(of_record(*useless, f"{SITE}/licence.pdf", f"{SITE}/1", url=f"{SITE}/1")) == ["/1", "/licence.pdf"]


@pytest.mark.parametrize(
    "link", ["/j/article/view/12", "/j/article/view/12/0", "/handle/1/2", "/abs/1", "https://notarxiv.org/abs/1"]
)
def test_nothing_is_composed_without_evidence(link):
    assert len(of_record(link if "://" in link else SITE + link)) == 1


def test_a_link_header_may_hold_many_links_with_commas_and_parameters():
    header = '</a,1>; title="x, <y>; rel=no"; rel="item" ; type="application/pdf" , </b>;rel=describedby'
    assert paths(on_page("", link=header)) == ["/a,1"]


def test_every_file_is_kept_once_in_case_the_tag_is_dead():
    links = '<a href="é.pdf">One</a><a href="%C3%A9.pdf">Again</a><a href="b.pdf">Two</a><a href="#top">PDF</a>'
    assert paths(on_page(PDF_TAG.format("dead.pdf") + links)) == ["dead.pdf", "é.pdf", "b.pdf"]


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/files/701">Limpets</a><a href="/downloads/701?file=thumbnail">Limpets</a>',
        '<script type="application/ld+json">'
        + json.dumps({"@type": "Thesis", "name": "Limpets", "distribution": {"contentUrl": f"{SITE}/files/701"}})
        + "</script>",
    ],
)
def test_a_file_with_no_extension_is_told_from_its_thumbnail(html):
    assert paths(on_page(html)) == ["/files/701"]


def test_the_name_to_save_a_file_under_is_a_label():
    assert paths(on_page('<a href="/701/full" download="limpets.pdf">Limpets</a>')) == ["/701/full"]


def test_a_restricted_file_comes_after_an_open_one():
    tags = PDF_TAG.format("a.pdf") + PDF_TAG.format("b.pdf")
    assert paths(on_page(f'{tags}<p><a href="a.pdf">PDF</a> Restricted to staff</p>')) == ["b.pdf", "a.pdf"]


def test_a_viewer_s_file_comes_before_the_viewer():
    found = on_page('<a href="/j/article/view/1/2">PDF</a><a href="/j/article/view/1/3">HTML</a>')
    assert paths(found) == ["/j/article/download/1/2", "/j/article/view/1/2"]


@pytest.mark.parametrize(
    "other",
    [
        '<a href="b.pdf">Supplementary material</a>',
        '<a href="figures-v2.pdf">PDF</a>',
        '<a href="/action/downloadTable?id=1">PDF</a>',
        '<div class="additional-files"><a href="b.pdf">PDF</a></div>',
        '<a href="https://other.example.net/b.pdf">PDF</a>',
    ],
)
def test_parts_of_the_work_come_after_it(other):
    assert paths(on_page(f'{other}<a href="a.pdf">Open</a>'))[0] == "a.pdf"


def test_an_item_s_own_file_is_tried_whatever_its_name():
    assert paths(on_page('<a href="with-appendix.pdf">with-appendix.pdf</a>')) == ["with-appendix.pdf"]


@pytest.mark.parametrize("path", ["/downloadpdf/journals/a/article-p1.xml", "/export/701"])
def test_a_tag_vouches_for_a_url_of_an_odd_shape(path):
    assert paths(on_page(PDF_TAG.format(path))) == [path]


def test_a_word_of_the_title_is_no_sign_of_a_supplement():
    assert on_page('<h1>Water policy</h1><a href="water-policy.pdf">PDF</a>')[0].score >= 80


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/browse/1">Browse</a><a href="/downloads">Statistics</a><a href="javascript:go()">PDF</a>',
        '<nav><a href="/guide.pdf">Author guidelines</a><a href="/texts">Full text</a></nav>',
        '<ol class="ref-list"><li><a href="/b.pdf">PDF</a></li></ol>',
        '<h2>References</h2><p><a href="/b.pdf">PDF</a></p>',
        '<div id="relatedArticles"><a href="/b.pdf">PDF</a></div><footer><a href="/c.pdf">PDF</a></footer>',
        f'<p>{"As others have found. " * 30}<a href="https://other.example.net/b.pdf">A study</a></p>',
        '<a href="/get/1">Download citation</a><a href="/shop/1">Buy PDF</a><a href="a.zip">Download</a>',
        PDF_TAG.format("https://doi.org/10.1234/a"),
        '<meta http-equiv="refresh" content="900;url=/timeout">',
        '<title>Login</title><input type="password"><a href="/a.pdf">PDF</a>',
    ],
)
def test_what_is_never_proposed(html):
    assert on_page(html) == []


def test_a_wrapper_named_for_references_is_still_the_article():
    assert paths(on_page('<div class="has-references"><h1>Limpets</h1><a href="a.pdf">PDF</a></div>')) == ["a.pdf"]


def test_an_empty_dspace_page_leads_to_its_api():
    shell = '<base href="/"><ds-app></ds-app>'
    assert paths(on_page(shell, f"{SITE}/handle/1/2")) == ["/server/api/pid/find?id=1/2"]
    state = '<script>{"baseUrl":"https://api.example.org/server"}</script>'
    assert paths(on_page(shell + state, f"{SITE}/items/{UUID}")) == [
        f"https://api.example.org/server/api/core/items/{UUID}/bundles?embed=bitstreams"
    ]


def test_an_operator_s_pattern_comes_first():
    patterns = [Pattern.parse(r"/items/(?P<n>\d+) => /files/\g<n>.pdf")]
    assert paths(of_record(URL, patterns=patterns)) == ["/files/701.pdf", ""]
    assert paths(on_page(PDF_TAG.format("a.pdf"), patterns=patterns))[0] == "/files/701.pdf"


@pytest.mark.parametrize("text", ["", "a", "a =>", "( => b", r"a => \2", r"a => \g<n>", "(a) => $1", "a => file:///b"])
def test_a_bad_pattern_is_a_wrong_call(text):
    with pytest.raises(WrongCall, match="pattern"):
        Pattern.parse(text)


def test_every_rule_has_an_example():
    by_example = [*FINDERS, *anchors.SIGNALS, *(pattern.signal for pattern in TO_FILE + FALLBACKS)]
    assert {signal.name for signal in by_example} == {example[0] for example in ON_PAGES + PLATFORMS + WAYS_BACK}


@given(st.sampled_from(["", "//", "http://", "/viewer?file=/"]), st.text(), st.text())
def test_any_link_gives_only_web_urls_in_order(start, rest, header):
    link = start + rest
    for found in on_page(f'{PDF_TAG.format(link)}<a href="{link}.pdf">PDF</a>', link=header), of_record(link):
        assert all(c.url.startswith(("http://", "https://")) and 0 <= c.score <= 100 for c in found)
        assert found == sorted(found, key=lambda candidate: -candidate.score)


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ('<a href="/x/1">Pełny tekst</a>', "/x/1"),
        ("""<meta http-equiv="refresh" content="0;url=/files/O'Brien.pdf">""", "/files/O'Brien.pdf"),
        (f'<script>"pdfDownload":{json.dumps(SCIENCEDIRECT)}'.replace('"f"', r'"\ud800"'), "/pii/S1/pdfft?md5=%3F"),
    ],
)
def test_odd_characters_cost_no_link(html, path):
    assert paths(on_page(html)) == [path]
