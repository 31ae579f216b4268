import pytest

from topiclens.formats.files.text import encoding_of

TEXT = "Батарея держит весь день, но экран слишком тусклый для работы на улице.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1251"])
def test_text_is_read_back_in_the_encoding_that_is_found(encoding):
    content = TEXT.encode(encoding)
    assert content.decode(encoding_of(content)).removeprefix("\ufeff") == TEXT


def test_a_pdf_is_no_text_even_if_it_is_all_ascii():
    assert encoding_of(b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n") is None
