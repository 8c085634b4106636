from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corescrapy.values.dates import parse_date, parse_moment

SPELLINGS = {
    "2019-03-04": [
        "2019-03-04T23:30:00-05:00", "2019/3/4", "20190304", "4.3.2019", "Mon, 04 Mar 2019 10:00:00 +0100",
        "Mon, 04 Mar 19 10:00:00 GMT", "March 4th, 2019", "4 de marzo de 2019", "4. März 2019", "2019年3月4日",
        "2019 Mar 4", "4.III.2019", "04-MAR-2019", "Published: 4 March 2019",
    ],
    "2019-03-24": ["24/03/2019", "3/24/2019"],
    "2019-03": ["2019-03", "2019-03-00", "2019-03-32", "March 2019", "03/2019", "March-April 2019",
                "No. 4 (March 2019)", "Vol. 12, March 2019"],
    "2019": ["2019", "[c2019]", "Spring 2019", "2019-2020", "2019-00-00", "03/04/2019", "2019-13"],
    None: ["", "n.d.", "0000-00-00", "0001-01-01T00:00:00Z", "9999", "10000-01-01", "19uu", "2019 " + "x" * 200],
}  # fmt: skip


@pytest.mark.parametrize(("text", "iso"), [(text, iso) for iso, texts in SPELLINGS.items() for text in texts])
def test_a_date_keeps_the_precision_that_it_had(text, iso):
    assert parse_date(text) == iso


@given(
    st.dates(date(1000, 1, 1), date(2098, 12, 31)), st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y"])
)
def test_any_day_is_read_back(day, layout):
    assert parse_date(day.strftime(layout)) == day.isoformat()


@given(st.text("0129-/.: TMar", max_size=24))
def test_a_parsed_date_parses_to_itself(text):
    parsed = parse_date(text)
    assert parse_date(parsed) == parsed


@pytest.mark.parametrize("text", ["2020-01-01T00:00:00Z", "2020-01-01T02:00:00+02:00", "2020-01-01 00:00", "2020"])
def test_a_moment_is_in_utc(text):
    assert parse_moment(text) == datetime(2020, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize("text", [None, "", "soon", "0001-01-01T00:00:00+05:00"])
def test_what_is_no_moment(text):
    assert parse_moment(text) is None
