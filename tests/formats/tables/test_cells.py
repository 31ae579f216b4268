import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topiclens.formats.tables.cells import protect, restore


@pytest.mark.parametrize("text", ["=1+1", "+1", "-5 dB", "@name", " =1", "\n=1", "\tx", "\rx", "'=1"])
def test_a_formula_gets_an_apostrophe(text):
    assert protect(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "1+1=2", "'Tis fine", "''", " indented"])
def test_other_text_is_left_alone(text):
    assert protect(text) == restore(text) == text


@settings(max_examples=500)
@given(st.text("'=+-@ \t\r\na", max_size=5))
def test_restore_undoes_protect(text):
    assert restore(protect(text)) == text
    assert not protect(text).lstrip().startswith(tuple("=+-@"))
