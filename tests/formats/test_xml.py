import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.errors import Unreadable
from corescrapy.formats.xml import attribute, child, child_text, children, parse_xml, serialize, text, texts
from corescrapy.formats.xml.limits import DEEPEST_NESTING, LARGEST_DOCUMENT, MOST_MARKUP_TO_REPAIR


def listing(*notes):
    records = b"".join(b"<record><id>%d</id><note>%b</note><end>z</end></record>" % each for each in enumerate(notes))
    return b'<?xml version="1.0" encoding="UTF-8"?><list>' + records + b"<token>next</token></list>"


def parse(data):
    return parse_xml(data, units=("record",), roots=("list",))


def repairs(parsed):
    return {repair.code.name.removeprefix("xml.") for repair in parsed.repairs}


@pytest.mark.parametrize(
    "data",
    [
        listing("café".encode()),
        b"\xef\xbb\xbf" + listing(b"caf<!-- c --><?pi?>&#233;"),
        listing(b"caf\xe9").replace(b"UTF-8", b"ISO-8859-1"),
        listing("café".encode()).decode().replace("UTF-8", "UTF-16").encode("utf-16"),
        listing("café".encode()).replace(b"<list>", b'<!DOCTYPE list SYSTEM "list.dtd"><list>'),
    ],
)
def test_sound_documents_need_no_repair(data):
    parsed = parse(data)
    assert (child_text(parsed.root, "record/note"), parsed.repairs, parsed.whole) == ("café", [], True)


@pytest.mark.parametrize(
    ("written", "read", "made"),
    [
        (b"a\x01b&#2;c\x0bd", "abc d", {"illegal_character"}),
        (b"&#xD83D;&#xDE00; &#xD83D;&#99999999;!", "😀 !", {"illegal_character"}),
        (b"R&D &amp; x ]]> &nosuch;", "R&D & x ]]> &nosuch;", {"unescaped_text"}),
        (b"caf&eacute;<![CDATA[ &eacute; & <]]>", "café &eacute; & <", {"html_entity"}),
        (b"\x93caf\xe9\x94 \xc3\xa9", "“café” é", {"invalid_bytes"}),
        (b'<?xml version="1.0"?>a', "a", {"inner_declaration"}),
        (b"<o:p>a</o:p>", "a", {"undeclared_prefix"}),
        (b"<p>if p < 0.05 then", "if p < 0.05 then", {"unescaped_text", "broken_markup"}),
        (b"a List<T> of</b>", "a List<T> of</b>", {"broken_markup"}),
        (b"a<br>" * 300, "a<br>" * 300, {"broken_markup"}),
        (b"a <!-- b", "a b", {"broken_markup"}),
        (b'<i x="1" x="2">a</i>', "a", {"broken_markup"}),
    ],
)
def test_a_repair_is_made_and_reported_in_its_own_record(written, read, made):
    parsed = parse(listing(b"first", written, b"last"))
    assert [" ".join(note.split()) for note in texts(parsed.root, "record/note")] == ["first", read, "last"]
    assert texts(parsed.root, "record/end") == ["z"] * 3
    assert repairs(parsed) == made
    assert {child_text(repair.unit, "id") for repair in parsed.repairs} == {"1"}
    assert parsed.whole


@pytest.mark.parametrize("closing", [b"</id>", b"</note>", b"</record>"])
def test_a_missing_closing_tag_swallows_nothing(closing):
    parsed = parse(listing(b"a", b"b").replace(closing, b"", 1))
    assert [[text(field) for field in record] for record in children(parsed.root, "record")] == [
        ["0", "a", "z"],
        ["1", "b", "z"],
    ]


def test_unclosed_cdata_does_not_end_in_the_next_record():
    parsed = parse(listing(b"<![CDATA[a", b"<![CDATA[b]]>&"))
    assert texts(parsed.root, "record/note") == ["a", "b&"]


@pytest.mark.parametrize(("opening", "closing"), [(b"<!--", b"-->"), (b"<![CDATA[", b"]]>"), (b"<?php ", b"?>")])
@pytest.mark.parametrize("other_damage", [b"", b"&"])
@pytest.mark.parametrize("prefix", [b"", b"o:"])
def test_a_section_that_a_later_record_closes_hides_nothing(opening, closing, other_damage, prefix):
    data = listing(b"a " + opening + b" b", b"c", b"d " + closing, b"e" + other_damage)
    parsed = parse(data.replace(b"record>", prefix + b"record>").replace(b"<list>", b'<list xmlns:o="urn:o">'))
    assert texts(parsed.root, "record/id") == ["0", "1", "2", "3"]
    assert parsed.repairs[0].unit is parsed.root[0]


@pytest.mark.parametrize(
    "late", [listing(b"a", b"b -->"), listing(b"a", b"b").replace(b"<token>", b"<!-- c --><token>")]
)
def test_an_unclosed_comment_between_records_hides_nothing(late):
    parsed = parse(late.replace(b"<list>", b"<list><!-- page 1 "))
    assert (texts(parsed.root, "record/id"), repairs(parsed)) == (["0", "1"], {"broken_markup"})


def test_records_that_are_commented_out_are_reported():
    parsed = parse(listing(b"a").replace(b"<list>", b"<list><!-- <record><id>9</id></record> -->"))
    assert (texts(parsed.root, "record/id"), repairs(parsed)) == (["0"], {"commented_out"})


@pytest.mark.parametrize("quoted", ["<record><id>9</id></record>", "end it with </record>", "a <record> of"])
def test_cdata_may_quote_a_record(quoted):
    parsed = parse(listing(b"<![CDATA[%b]]><!-- a <record> ends with -->" % quoted.encode(), b"b"))
    assert (texts(parsed.root, "record/note"), parsed.repairs) == ([quoted, "b"], [])


def test_a_record_may_hold_another_formats_record():
    parsed = parse(listing(b"<record><leader>&</leader></record>", b"b"))
    assert texts(parsed.root, "record/note") == ["&", "b"]


@pytest.mark.parametrize(
    ("data", "made"),
    [
        (b"<br />\n<b>Notice</b>: line 7" + listing(b"a"), "junk_around"),
        (b"\n" + listing(b"a"), "junk_around"),
        (listing(b"a") + b"<b>Notice</b>", "junk_around"),
        (gzip.compress(listing(b"a"), mtime=0), "undeclared_gzip"),
        (listing(b"a").replace(b"UTF-8", b"UTF-16"), "wrong_encoding"),
    ],
)
def test_repairs_to_the_whole_document(data, made):
    parsed = parse(data)
    assert (child_text(parsed.root, "record/note"), repairs(parsed), parsed.whole) == ("a", {made}, True)


def test_entities_are_neither_loaded_nor_expanded(tmp_path):
    (tmp_path / "private").write_text("private words")
    doctype = f'<!DOCTYPE list [<!ENTITY a "long"><!ENTITY b SYSTEM "{(tmp_path / "private").as_uri()}">]><list>'
    parsed = parse(listing(b'<i x="&a;">&a; &b;</i>').replace(b"<list>", doctype.encode()))
    inner = child(parsed.root, "record/note/i")
    assert (text(inner), attribute(inner, "x")) == ("&a; &b;", "&a;")
    assert "entities_ignored" in repairs(parsed)


def test_wherever_a_document_is_cut_it_is_not_whole_and_keeps_only_what_was_complete():
    data = listing(b"one", "två".encode())
    for length in range(data.index(b"<record>"), len(data)):
        parsed = parse(data[:length])
        assert not parsed.whole
        assert len(children(parsed.root, "record")) == data[:length].count(b"</record>")
        assert child_text(parsed.root, "token") == ("next" if b"</token>" in data[:length] else None)


def test_a_root_closed_in_the_middle_of_a_record_is_not_whole():
    parsed = parse(b"<list><record><id>7</id><note>a</list>")
    assert (parsed.whole, len(parsed.root), child_text(parsed.cut_off, "id")) == (False, 0, "7")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b" ", "empty"),
        (lambda: b"<!DOCTYPE html><html><p>Back soon", "HTML page"),
        (lambda: b"<html/>", "the document is <html>"),
        (lambda: b'{"error": 1}', "begins"),
        (lambda: b"\x1f\x8bnonsense", "gzip"),
        (lambda: listing(b"a" * 10_000_001), "a text in it is longer"),
        (lambda: gzip.compress(bytes(LARGEST_DOCUMENT + 9), 1), "larger than"),
        (lambda: listing(b"<a>" * DEEPEST_NESTING + b"</a>" * DEEPEST_NESTING), "nested deeper"),
        (lambda: listing(b"&" * MOST_MARKUP_TO_REPAIR), "past the limit"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(make())


def test_a_serialized_element_carries_its_namespaces():
    root = parse_xml(b'<a xmlns:x="urn:x"><x:b x:c="1"><p>one</p><p>t<i>wo</i></p></x:b> tail</a>').root
    again = parse_xml(serialize(root[0]))
    assert (again.repairs, attribute(again.root, "c"), text(again.root).split()) == ([], "1", ["one", "two"])


SCRAPS = st.sampled_from(
    [
        b"<p>",
        b"</p>",
        b"<",
        b">",
        b"&",
        b"&#",
        b"1;",
        b"\x00",
        b"\xff",
        b"<a b='",
        b'"',
        b"]]>",
        b"<x:y>",
        b"<br>",
        b"a ",
    ]
)


@given(st.lists(SCRAPS, max_size=12).map(b"".join))
def test_damage_in_one_field_harms_no_other(damage):
    parsed = parse(listing(b"first", damage, b"last"))
    assert texts(parsed.root, "record/id") == ["0", "1", "2"]
    assert texts(parsed.root, "record/end") == ["z"] * 3
    assert child_text(parsed.root, "token") == "next"


@given(st.integers(0, 150), st.integers(0, 20), st.binary(max_size=6))
def test_any_damage_gives_a_sound_tree_or_a_refusal(start, length, damage):
    data = listing(b"one", b"two")
    with suppress(Unreadable):
        assert parse(serialize(parse(data[:start] + damage + data[start + length :]).root)).repairs == []


def test_every_member_of_an_archive_is_read():
    whole = listing(b"a", b"b")
    assert parse(gzip.compress(whole[:70]) + gzip.compress(whole[70:])).whole
    assert parse(gzip.compress(whole) + b"\n<!-- from the cache -->").whole


def test_a_root_may_hold_an_element_of_its_own_name():
    assert parse_xml(b"<record><metadata><record>A & B</record></metadata></record>", ("record",)).whole


def test_an_empty_field_that_is_not_closed_does_not_swallow_the_next():
    root = parse_xml(b'<dc xmlns:dc="d"><dc:subject><dc:creator>Lee</dc:creator><dc:date>2020</dc:date></dc>').root
    assert (child_text(root, "creator"), child_text(root, "date")) == ("Lee", "2020")
