import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.values.identifiers import find_dois, parse_doi, parse_identifier, parse_issn, parse_orcid

SICI = "10.1002/(sici)1234-5679(199601)3:1<12::aid-abc2>3.0.co;2-#"


@pytest.mark.parametrize(
    "text",
    [
        "10.1234/Ab-1",
        " doi:10.1234/ab-1.",
        "DOI 10.1234/ab-1",
        "DOI: https://doi.org/10.1234/ab-1",
        "http://dx.doi.org/10.1234%2Fab-1?locatt=mode:legacy",
        "https://doi.org/https://doi.org/10.1234/ab-1",
        "https://doi-org.proxy.example.edu/10.1234/ab-1",
        "info:doi/10.1234/ab-1",
        "info:eu-repo/semantics/altIdentifier/doi/10.1234/ab-1",
        "<10.1234/ab–1>",
    ],
)
def test_every_form_of_a_doi_is_read(text):
    assert parse_doi(text) == "10.1234/ab-1"


@pytest.mark.parametrize(
    "text",
    ["", "abc/123", "10.1234/", "10.1234/xxxx", "10.0000/1", "see 10.1234/a", "https://example.org/doi/10.1234/a"],
)
def test_other_text_is_no_doi(text):
    assert parse_doi(text) is None


@pytest.mark.parametrize(
    ("text", "dois"),
    [
        ("(doi:10.1234/a(1)2), and 10.1234/B. Again 10.1234/b", ["10.1234/a(1)2", "10.1234/b"]),
        ("https://example.org/doi/10.1234/a/full?af=R", ["10.1234/a"]),
        ("https://example.org/article?id=10.1234%2Fa&type=printable", ["10.1234/a"]),
        ("<p>10.1234/a</p>", ["10.1234/a"]),
        (f"In {SICI.upper()}.", [SICI]),
        ("110.1234/5", []),
    ],
)
def test_dois_are_found_without_what_surrounds_them(text, dois):
    assert find_dois(text) == dois


@pytest.mark.parametrize(
    "text", ["1234-5679", "12345679", "ISSN: 1234–5679", "urn:ISSN:1234-5679", "1234-5679 (Print)"]
)
def test_issn(text):
    assert parse_issn(text) == "1234-5679"


def test_check_digits_are_checked():
    assert parse_issn("1000-002x") == "1000-002X"
    assert parse_orcid("https://orcid.org/0000-0002-1825-0097") == "0000-0002-1825-0097"
    assert [parse_issn("1234-5678"), parse_issn("0000-0000"), parse_orcid("0000-0002-1825-0098")] == [None] * 3


@pytest.mark.parametrize(
    ("text", "identifier"),
    [
        ("arXiv:2101.00001v2 [cs.DL]", "arxiv:2101.00001"),
        ("https://arxiv.org/pdf/hep-th/9901001v1.pdf", "arxiv:hep-th/9901001"),
        ("PMID: 123", "pmid:123"),
        ("info:eu-repo/semantics/altIdentifier/pmid/123", "pmid:123"),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/PMC77/", "pmcid:PMC77"),
        ("http://hdl.handle.net/20.500.1/9", "handle:20.500.1/9"),
        ("ISBN 0-306-40615-2", "isbn:9780306406157"),
        ("978-0-306-40615-7", "isbn:9780306406157"),
        ("978-0-306-40615-8", None),
        ("http://hdl.handle.net/10.1234/a", None),
        ("123", None),
    ],
)
def test_other_identifiers(text, identifier):
    assert parse_identifier(text) == identifier
    assert identifier is None or parse_identifier(identifier) == identifier


@given(st.sampled_from(["", "10.1234/", "doi:10.1234%2F", "isbn:", "pmid:"]), st.text())
def test_any_text_gives_an_identifier_or_nothing(start, rest):
    text = start + rest
    assert all(doi.startswith("10.") and "/" in doi for doi in [*find_dois(text), parse_doi(text) or "10./"])
    assert all(parse(text) != "" for parse in (parse_issn, parse_orcid, parse_identifier))


def test_an_old_sici_has_no_check_character():
    doi = "10.1175/1520-0469(1963)020<0130:abc>2.0.co;2"
    assert [parse_doi(doi.upper())] == find_dois(f"See {doi}.") == [doi]
