from pathlib import Path

import pytest

from reportgen.delivery.files import check_outputs, write_outputs
from reportgen.errors import InputError, ReportgenError


def test_a_file_that_cannot_be_replaced_leaves_all_as_they_were(tmp_path, monkeypatch):
    old = {tmp_path / "r.html": b"old page", tmp_path / "r.pdf": b"old pdf"}
    write_outputs(old)
    replace = Path.replace

    def as_with_an_open_pdf_on_windows(draft, target):
        if target.suffix == ".pdf":
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_with_an_open_pdf_on_windows)
    with pytest.raises(ReportgenError, match=r"r\.pdf: Access is denied; close it"):
        write_outputs(dict.fromkeys([tmp_path / "r.json", *old], b"new"))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == old


def test_nothing_is_written_into_a_folder_that_is_an_input(tmp_path):
    with pytest.raises(InputError, match="its folder is one of the inputs"):
        check_outputs([tmp_path / "r.html"], [tmp_path])
