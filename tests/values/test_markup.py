import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.values.markup import has_markup, is_plain, plain_text, text_lines
from corescrapy.values.mojibake import without_mojibake


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("<p><strong><em>Carex</em> of Lapland</strong></p>", "Carex of Lapland"),
        ("&lt;p&gt;&lt;i&gt;Carex&lt;/i&gt; &amp;amp; allies&lt;/p&gt;", "Carex & allies"),
        ("An S<sub>N</sub>1 route to CO<inf>2</inf>", "An SN1 route to CO2"),
        ("One.<br/>Two.</br>Three.<P>Four.", "One. Two. Three. Four."),
        ("<jats:title>Aim</jats:title><jats:p>To <jats:italic>see</jats:italic>.</jats:p>", "Aim To see."),
        ("<mml:math><mml:mi>x</mml:mi><mml:annotation>$x$</mml:annotation></mml:math>-rays", "x-rays"),
        ('<a href=https://a.test/?a=1&b=2 title="x > y">Link</a>', "Link"),
        ("<style>p {}</style>Seen<!-- not seen --><script>run()</script>", "Seen"),
        ("10<sup>5</sup> cells in 10<sup>-3</sup> M", "10⁵ cells in 10⁻³ M"),
        ("<![CDATA[Wrapped]]>", "Wrapped"),
        ("\ufeffSoft\xadly\u200b  spaced\xa0out\x07\n", "Softly spaced out"),
        ("1990&#8211;95, &#x3b1; and &beta;", "1990–95, α and β"),
        ('Cut <i>short</i> <a href="https://a.te', "Cut short"),
    ],
)
def test_markup_is_removed(written, plain):
    assert plain_text(written) == plain


@pytest.mark.parametrize(
    "text",
    [
        "x<y and y>z",
        "If a<b and c>d",
        "p < 0.05, n > 30",
        "$0<x<1$ and $<p>$ and $a<b>c$",
        r"\left<n\right> at <100> faces",
        "A List<T> of <unknown> things",
        "R&D at ?a=1&copy=2 &madeup;",
        "می\u200cشود",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert plain_text(text) == text
    assert not has_markup(text)


def test_lines_follow_the_markup_where_there_is_any():
    assert text_lines("<p>One\nline</p>Another<br>Last") == ["One line", "Another", "Last"]
    assert text_lines("One\n\nTwo") == ["One", "Two"]


@pytest.mark.parametrize(
    ("broken", "repaired"),
    [("CafÃ© â€“ naÃ¯ve", "Café – naïve"), ("It\x92s", "It’s"), ("SÃO PAULO, Åland", "SÃO PAULO, Åland")],
)
def test_mojibake(broken, repaired):
    assert without_mojibake(broken) == repaired


@given(
    st.lists(st.sampled_from(["<i>", "</i>", "<p>", "&amp;", "&lt;", ">", "<", "x", " ", "\n", "$", "é"])).map("".join)
)
def test_plain_text_is_settled(text):
    plain = plain_text(text)
    assert plain_text(plain) == plain
    assert not is_plain(text) or plain == text


@pytest.mark.parametrize("piece", ["<a ", '<a b="', "<!--", "&amp", "<script", "</", "<a b='c' "])
def test_a_megabyte_of_unfinished_markup_is_read(piece):
    assert plain_text("start " + piece * (2**20 // len(piece))).startswith("start")
