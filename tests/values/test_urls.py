import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.values.urls import registrable_domain, web_url, without_tracking


@pytest.mark.parametrize(
    ("text", "url"),
    [
        (" https://example.org/a?b=%2f&c \n", "https://example.org/a?b=%2f&c"),
        ("HTTP://example.org/a b", "http://example.org/a%20b"),
        ("https://example.org/a\n   b", "https://example.org/ab"),
        ("../thèse.pdf", "https://example.org/thèse.pdf"),
        ("//files.example.org/1", "https://files.example.org/1"),
        ("http://[::1]:8080/", "http://[::1]:8080/"),
        *(
            (text, None)
            for text in ["", "javascript:x()", "ftp://example.org", "http://[", "http://a:99999", "http://a b"]
        ),
    ],
)
def test_web_url(text, url):
    assert web_url(text, "https://example.org/items/") == url


@given(st.sampled_from(["", "http://", "https://a.org/"]), st.text())
def test_a_web_url_is_one_line_with_a_web_scheme(start, rest):
    url = web_url(start + rest)
    assert url is None or (url.startswith(("http://", "https://")) and not {"\r", "\n", " "} & set(url))


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("?utm_source=rss&id=a%2Fb#top", "?id=a%2Fb#top"),
        ("?ai=1&mi=2&af=R", ""),
        ("?utm_source=x&fc=1&ff=2&v=2.1", ""),
        ("?utm_source=x&v=2", "?v=2"),
        ("?source=archive&&ai=1", "?source=archive&&ai=1"),
        ("?rss=1", ""),
    ],
)
def test_only_tracking_is_removed(query, kept):
    assert without_tracking("https://example.org/a" + query) == "https://example.org/a" + kept


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        ("https://Eprints.Example.ac.uk:8443/1", "example.ac.uk"),
        ("https://one.github.io/", "one.github.io"),
        ("http://127.0.0.2:80/", "127.0.0.2"),
        ("http://files.library.test/", "library.test"),
        ("http://localhost/", "localhost"),
    ],
)
def test_registrable_domain(url, domain):
    assert registrable_domain(url) == domain


def test_a_primary_key_is_no_tracking():
    assert without_tracking("https://a.test/view?pk_id=5&pk_campaign=rss") == "https://a.test/view?pk_id=5"
