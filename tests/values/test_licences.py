import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.values.licences import is_open, licence

CC = "https://creativecommons.org/"
OPEN = {
    "CC BY 4.0": CC + "licenses/by/4.0/",
    "cc_by_nc_nd": CC + "licenses/by-nc-nd/",
    "See http://creativecommons.org/licenses/by-sa/3.0/de/legalcode.": CC + "licenses/by-sa/3.0/de/",
    "https://creativecommons.org/licenses/by/4.0/deed.es": CC + "licenses/by/4.0/",
    "Attribution-NonCommercial-NoDerivatives 4.0 International": CC + "licenses/by-nc-nd/4.0/",
    "Atribución-NoComercial-CompartirIgual 2.5": CC + "licenses/by-nc-sa/2.5/",
    "Under the Creative Commons Attribution License": CC + "licenses/by/",
    "Attribuzione - Non commerciale - Non opere derivate 4.0": CC + "licenses/by-nc-nd/4.0/",
    "Creative Commons Attribution-Non-Commercial-Share-Alike License - CC BY-NC-SA": CC + "licenses/by-nc-sa/",
    "CC BY-NC 4 International": CC + "licenses/by-nc/4.0/",
    "CC BY-NC-ND4.0": CC + "licenses/by-nc-nd/4.0/",
    "CC-BY-SA4.0": CC + "licenses/by-sa/4.0/",
    "CC-BY-NCND": CC + "licenses/by-nc-nd/",
    "https://creativecommons.org/licenses/by-ncsa/4.0/": CC + "licenses/by-nc-sa/4.0/",
    "https://creativecommons.org/licenses/by–nc–nd/4.0/": CC + "licenses/by-nc-nd/4.0/",
    "Creative Commons Attribution Non‐Commercial License": CC + "licenses/by-nc/",
    "CC BY 4.0. © 2020 Fen Media SA": CC + "licenses/by/4.0/",
    "CC BY NC SA 4.0": CC + "licenses/by-nc-sa/4.0/",
    "CC0 1.0 Universal": CC + "publicdomain/zero/1.0/",
    "MIT License": "MIT",
    "Apache License, Version 2.0": "Apache-2.0",
}


@pytest.mark.parametrize(("text", "expected"), OPEN.items())
def test_open_licences(text, expected):
    assert licence(text) == licence(expected) == expected
    assert is_open(expected)


@pytest.mark.parametrize(
    "text",
    ["© 2020 A Press", "info:eu-repo/semantics/openAccess", "http://www.rioxx.net/licenses/all-rights-reserved", ""],
)
def test_what_is_no_licence(text):
    assert licence(text) is None
    assert not is_open(licence(text))


def test_a_term_that_we_do_not_know_gives_no_licence_rather_than_a_freer_one():
    assert licence("Creative Commons Attribution-NonCommercial-IngenBearbeidelser 4.0") is None


def test_a_publishers_terms_are_a_licence_but_not_open():
    terms = "https://press.example/tdm/userlicense/1.0/"
    assert licence(terms) == terms
    assert not is_open(terms)


@given(
    st.lists(st.sampled_from(["cc", "by", "nc", "nd", "sa", "4.0", "-", " ", "http://a.example/license"])).map("".join)
)
def test_a_licence_is_its_own_normal_form(text):
    assert licence(licence(text)) == licence(text)
