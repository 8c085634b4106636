"""One article, as each format would describe it."""

import pytest

from corescrapy.errors import Unreadable
from corescrapy.formats.metadata import read_document, read_documents, richest_first
from corescrapy.formats.metadata.records import reread
from corescrapy.quality.normalize import normalize

ORCID = "0000-0002-1825-0097"
FILE = "https://shelf.example/a.pdf"
DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def dim(name, value):
    element, _, qualifier = name.partition(".")
    return f'<field mdschema="dc" element="{element}" qualifier="{qualifier}">{value}</field>'


def xoai(name, value):
    steps = [*name.split("."), "en"]
    return (
        "".join(f'<element name="{step}">' for step in steps)
        + f'<field name="value">{value}</field>'
        + "</element>" * len(steps)
    )


def marc(tag, **subfields):
    inner = "".join(f'<subfield code="{code[-1]}">{value}</subfield>' for code, value in subfields.items())
    return f'<datafield tag="{tag}">{inner}</datafield>'


DSPACE = {
    "title": "Moss: a survey", "contributor.advisor": "Oak, Bo", "contributor.author": "Elm, Ada",
    "date.accessioned": "2022-01-02T03:04:05Z", "date.issued": "2020-03", "identifier.doi": "10.1234/own",
    "description.provenance": "Checked by the library", "relation.haspart": "10.1234/other",
}  # fmt: skip
MODS = f"""<mods xmlns="http://www.loc.gov/mods/v3">
<titleInfo><title>Moss</title><subTitle>a survey</subTitle></titleInfo>
<name><namePart>Oak, Bo</namePart><role><roleTerm>ths</roleTerm></role></name>
<name><namePart type="family">Elm</namePart><namePart type="given">Ada</namePart>
<nameIdentifier>{ORCID}</nameIdentifier>
</name><originInfo><dateIssued>2020-03</dateIssued></originInfo><identifier type="doi">10.1234/own</identifier>
<relatedItem type="host"><titleInfo><title>Walls</title></titleInfo><identifier type="doi">10.1234/other</identifier>
<part><detail type="volume"><number>12</number></detail></part></relatedItem></mods>"""
DATACITE = f"""<identifier identifierType="DOI">10.1234/own</identifier><publicationYear>2020</publicationYear>
<titles><title>Moss</title><title titleType="Subtitle">a survey</title></titles>
<creators><creator><creatorName>Elm, Ada</creatorName><nameIdentifier>{ORCID}</nameIdentifier></creator></creators>
<dates><date dateType="Accepted">2019-12-01</date><date dateType="Issued">2020-03</date></dates>"""
IN_WALLS = {"journal": "Walls", "volume": "12"}

FORMATS = {
    "qualified Dublin Core": (
        f"""<q {DC} xmlns:t="http://purl.org/dc/terms/"><dc:title>Moss: a survey</dc:title>
        <dc:creator>Elm, Ada</dc:creator>
        <t:available>2022</t:available><t:issued>2020-03</t:issued><dc:identifier.doi>10.1234/own</dc:identifier.doi>
        <t:abstract>Green.</t:abstract></q>""",
        {"abstract": "Green."},
    ),
    "ETD-MS": (
        """<thesis xmlns="http://www.ndltd.org/standards/metadata/etdms/1.0/"><title>Moss: a survey</title>
        <creator>Elm, Ada</creator><date>2020-03</date><identifier>doi:10.1234/own</identifier>
        <degree><name>MSc</name></degree></thesis>""",
        {"type": "thesis"},
    ),
    "dim": (
        f'<dim xmlns="http://www.dspace.org/xmlns/dspace/dim">{"".join(map(dim, DSPACE, DSPACE.values()))}</dim>',
        {"deposited": "2022-01-02", "abstract": None},
    ),
    "xoai": (
        f"""<metadata xmlns="http://www.lyncode.com/xoai"><element name="dc">
        {"".join(map(xoai, DSPACE, DSPACE.values()))}
        </element><element name="bundles"><element name="bundle"><field name="name">ORIGINAL</field>
        <element name="bitstreams"><element name="bitstream"><field name="url">{FILE}</field></element></element>
        </element></element></metadata>""",
        {"deposited": "2022-01-02", "links": [FILE]},
    ),
    "MODS": (MODS, IN_WALLS),
    "METS": (
        f"""<mets xmlns="http://www.loc.gov/METS/"><dmdSec><mdWrap><xmlData>{MODS}</xmlData></mdWrap></dmdSec><fileSec>
        <fileGrp USE="ORIGINAL"><file><FLocat href="{FILE}"/></file></fileGrp>
        <fileGrp USE="LICENSE"><file><FLocat href="https://shelf.example/terms"/></file></fileGrp></fileSec></mets>""",
        {"links": [FILE]},
    ),
    "METS whose MODS has no root": (
        f'<mets>{MODS.replace("<mods ", "<xmlData ").replace("/mods>", "/xmlData>")}</mets>',
        IN_WALLS,
    ),
    "MODS in the envelope's namespace": (
        MODS.replace("http://www.loc.gov/mods/v3", "http://www.openarchives.org/OAI/2.0/"),
        IN_WALLS,
    ),
    "MARCXML": (
        '<record xmlns="http://www.loc.gov/MARC21/slim">'
        + marc("024", a="10.1234/own", _2="doi") + marc("100", a="Elm, Ada,") + marc("700", a="Oak, Bo", e="editor")
        + marc("245", a="Moss :", b="a survey /") + marc("260", c="March 2020.")
        + marc("773", t="Walls", g="Vol. 12, no. 3") + marc("856", u=FILE) + "</record>",
        IN_WALLS | {"links": [FILE]},
    ),
    "oai_datacite": (
        f"""<oai_datacite xmlns="http://schema.datacite.org/oai/oai-1.1/"><payload>
        <resource xmlns="http://datacite.org/schema/kernel-4">{DATACITE}</resource></payload></oai_datacite>""",
        {"accepted": "2019-12-01", "url": "https://doi.org/10.1234/own"},
    ),
    "OpenAIRE": (
        f"""<resource xmlns="http://namespace.openaire.eu/schema/oaire/">{DATACITE}<citationTitle>Walls</citationTitle>
        <citationVolume>12</citationVolume></resource>""",
        IN_WALLS,
    ),
    "RIOXX": (
        f"""<rioxx xmlns="http://www.rioxx.net/schema/v2.0/rioxx/"><title>Moss: a survey</title>
        <author id="https://orcid.org/{ORCID}">Elm, Ada</author><publication_date>2020-03</publication_date>
        <dateAccepted>2019-12-01</dateAccepted><version_of_record>https://doi.org/10.1234/own</version_of_record>
        <license_ref>http://creativecommons.org/licenses/by/4.0</license_ref></rioxx>""",
        {"accepted": "2019-12-01", "license": "https://creativecommons.org/licenses/by/4.0/"},
    ),
    "JATS": (
        """<article xmlns="https://jats.nlm.nih.gov/ns/archiving/1.3/" article-type="review-article"><front>
        <journal-meta><journal-title-group><journal-title>Walls</journal-title></journal-title-group></journal-meta>
        <article-meta><article-id pub-id-type="doi">10.1234/own</article-id>
        <article-id pub-id-type="pmid">5</article-id>
        <title-group><article-title><italic>Moss</italic>: a survey</article-title></title-group><contrib-group>
        <contrib contrib-type="author"><name><surname>Elm</surname><given-names>Ada</given-names></name></contrib>
        <contrib contrib-type="editor"><name><surname>Oak</surname></name></contrib></contrib-group>
        <pub-date pub-type="pmc-release"><year>2022</year></pub-date>
        <pub-date pub-type="epub"><month>3</month><year>2020</year></pub-date><volume>12</volume>
        </article-meta></front></article>""",
        IN_WALLS | {"type": "review", "identifiers": ["pmid:5"]},
    ),
    "arXiv": (
        """<arXiv xmlns="http://arxiv.org/OAI/arXiv/"><id>2003.00001</id><created>2020-03</created>
        <title>Moss: a survey</title>
        <authors><author><keyname>Elm</keyname><forenames>Ada</forenames></author></authors>
        <doi>10.1234/own 10.1234/erratum</doi><journal-ref>Walls 12 (2021) 45</journal-ref></arXiv>""",
        IN_WALLS | {"type": "preprint", "identifiers": ["arxiv:2003.00001"]},
    ),
    "DOAJ": (
        """<doajArticle xmlns="http://doaj.org/features/oai_doaj/1.0/"><journalTitle>Walls</journalTitle>
        <publicationDate>2020-03</publicationDate><volume>12</volume><doi>10.1234/own</doi><title>Moss: a survey</title>
        <authors><author><name>Ada Elm</name></author></authors></doajArticle>""",
        IN_WALLS,
    ),
    "JPCOAR": (
        f"""<jpcoar xmlns="https://github.com/JPCOAR/schema/blob/master/2.0/"><title>Moss: a survey</title>
        <creator><creatorName>Elm, Ada</creatorName><creatorName>エルム, エイダ</creatorName></creator>
        <date dateType="Issued">2020-03</date><sourceTitle>Walls</sourceTitle><volume>12</volume>
        <relation relationType="isVersionOf"><relatedIdentifier>10.1234/own</relatedIdentifier></relation>
        <relation relationType="references"><relatedIdentifier>10.1234/other</relatedIdentifier></relation>
        <file><URI>{FILE}</URI></file></jpcoar>""",
        IN_WALLS | {"links": [FILE]},
    ),
}  # fmt: skip


def read(document):
    return read_document(document.encode(), "source", "https://shelf.example/a.xml")


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_article(name):
    document, particulars = FORMATS[name]
    record = read(document)
    assert reread(record.raw, "source") == record
    normalize(record)
    assert (record.title, record.doi, record.date, record.findings) == ("Moss: a survey", "10.1234/own", "2020-03", [])
    assert [(author.given, author.family) for author in record.authors] == [("Ada", "Elm")]
    assert record.authors[0].orcid == (ORCID if ORCID in document else None)
    assert {field: getattr(record, field) for field in particulars} == particulars


def test_arxiv_raw_has_a_typed_line_of_authors_and_a_date_for_each_version():
    record = read(
        r"""<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><version><date>2 Mar 2020</date></version>
        <version><date>4 May 2021</date></version>
        <authors>Ren\'ee {\O}st (Leeds, UK), Bo M\"{u}ller, Jr. and Fran\c{c}ois Elm</authors></arXivRaw>"""
    )
    assert [author.name for author in record.authors] == ["Renée Øst", "Bo Müller, Jr.", "François Elm"]
    assert record.date == "2 Mar 2020"


def test_a_group_that_arxiv_divided_like_a_person_has_no_family_name():
    record = read(
        """<arXiv xmlns="http://arxiv.org/OAI/arXiv/"><authors>
        <author><keyname>Collaboration</keyname><forenames>MOSS</forenames></author></authors></arXiv>"""
    )
    normalize(record)
    assert [(author.name, author.family) for author in record.authors] == [("MOSS Collaboration", None)]


def test_records_without_an_envelope():
    one = (
        "<record><header><identifier>{}</identifier></header><metadata><dc><title>Moss</title></dc></metadata></record>"
    )
    several = f"<records>{one.format('a')}{one.format('b')}</records>"
    assert [record.source_id for record in read_documents(several.encode(), "source", "file")] == ["a", "b"]
    with pytest.raises(Unreadable, match="no identifier"):
        read(f"<records>{one.format('a')}{one.format('')}</records>")
    record = read(one.format("a"))
    assert (record.source_id, record.title) == ("https://shelf.example/a.xml", "Moss")
    assert reread(record.raw, "source") == record
    with pytest.raises(Unreadable, match="holds 2"):
        read(several)


@pytest.mark.parametrize(
    ("document", "cause"), [("<recipe><title>Soup</title></recipe>", "recipe"), (MODS[:-9], "cut off")]
)
def test_what_is_no_description_is_refused(document, cause):
    with pytest.raises(Unreadable, match=cause):
        read(document)


def test_formats_are_ranked_by_namespace_and_the_poor_left_out():
    offered = {
        "oai_dc": "http://www.openarchives.org/OAI/2.0/oai_dc/",
        "m": "http://www.loc.gov/mods/v3",
        "mods": "urn:not-mods",
        "etdms": "http://www.ndltd.org/standards/metadata/etdms/1.0/",
        "x": "http://www.lyncode.com/xoai",
        "bare": None,
    }
    assert richest_first(offered.items()) == ["x", "m"]


def test_front_matter_comes_before_whole_articles_and_the_marc_of_ojs_is_passed_over():
    jats, marc21 = "https://jats.nlm.nih.gov/ns/archiving/1.3/", ("marcxml", "http://www.loc.gov/MARC21/slim")
    assert richest_first([marc21, ("pmc", jats), ("pmc_fm", jats)]) == ["pmc_fm", "pmc", "marcxml"]
    assert richest_first([marc21, ("rfc1807", "http://info.internet.isi.edu:80/in-notes/rfc/files/rfc1807.txt")]) == []


def test_jats_without_footnotes_or_a_formula_twice():
    record = read_document(
        b"""<article><front><article-meta><title-group><article-title>Moss<xref ref-type="fn">*</xref> at <alternatives>
        <tex-math>$x$</tex-math><math>x</math></alternatives><fn><p>Funded.</p></fn></article-title></title-group>
        <elocation-id>e18</elocation-id><abstract><object-id>10.1234/a.1</object-id><p>If <tex-math>$y$</tex-math>.</p>
        </abstract></article-meta></front></article>""",
        "source",
        "1",
    )
    assert (record.title.split(), record.abstract, record.first_page) == (["Moss", "at", "x"], "If $y$.", "e18")


def test_what_describes_a_related_work_is_not_this_one_s():
    marc = b"""<record><datafield tag="245"><subfield code="a">Moss</subfield></datafield><datafield tag="700">
    <subfield code="a">Lee, Ann</subfield><subfield code="t">Ferns</subfield></datafield></record>"""
    datacite = b"""<resource><titles><title>Moss</title></titles><relatedIdentifier relatedIdentifierType="ISSN"
    relationType="References">2049-3630</relatedIdentifier></resource>"""
    assert read_document(marc, "source", "1").authors == read_document(datacite, "source", "1").issns == []


def marc_record(*fields):
    return f'<record xmlns="http://www.loc.gov/MARC21/slim">{marc("245", a="Moss")}{"".join(fields)}</record>'


def test_a_marc_leader_may_begin_with_blanks_and_a_distributor_is_no_author():
    record = read(marc_record("<leader>     nam a22      a 4500</leader>", marc("710", a="Fen Ltd", e="distributor.")))
    assert (record.type, record.authors) == ("book", [])


def test_a_collection_does_not_pass_for_its_first_record():
    with pytest.raises(Unreadable, match="holds 3"):
        read(f"<collection>{marc_record() * 3}</collection>")


def test_authors_get_only_the_first_of_very_many_shared_affiliations():
    people = "".join(f"<contrib><name><surname>Elm{number}</surname></name></contrib>" for number in range(3))
    places = "".join(f"<aff>College {number}</aff>" for number in range(500))
    group = f"<contrib-group>{people}{places}</contrib-group>"
    record = read(f"<article><front><article-meta>{group}</article-meta></front></article>")
    assert [len(author.affiliations) for author in record.authors] == [20, 20, 20]
