"""The standards that the PDF claims, checked by veraPDF."""

import subprocess
from xml.etree import ElementTree

from PIL import Image

from reportgen.provenance import cover_of
from reportgen.renderer.formats.suffixes import render
from reportgen.settings.output import CoverOptions
from tests.renderer import records


def test_it_is_pdf_a_and_pdf_ua_plain_with_a_logo_and_in_chinese(tmp_path, pango, verapdf):
    Image.new("RGBA", (300, 100), (200, 0, 0, 128)).save(tmp_path / "logo.png")
    cover = cover_of(CoverOptions(logo=tmp_path / "logo.png"))
    reports = {
        "plain.pdf": (records.record(), "en"),
        "logo.pdf": (records.record(records.unusable(), cover=cover), "en"),
        "chinese.pdf": (records.five(), "zh"),
    }
    for name, (record, lang) in reports.items():
        (tmp_path / name).write_bytes(render(record, [".pdf"], lang)[".pdf"])

    # With no flavour given, veraPDF checks each standard that a file claims.
    done = subprocess.run(["verapdf", *reports], cwd=tmp_path, env=verapdf, capture_output=True, check=False)
    results = ElementTree.fromstring(done.stdout)
    assert [rule.findtext("description") for rule in results.iter("rule")] == []
    passed = [each.get("profileName").split()[0] for each in results.iterfind(".//*[@isCompliant='true']")]
    assert sorted(passed) == ["PDF/A-3u"] * 3 + ["PDF/UA-1"] * 3
