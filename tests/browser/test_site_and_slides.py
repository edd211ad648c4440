"""The published course, opened from disk with every outside request refused."""

import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.jupyter import LabOnPage, Page

COURSE = Path(__file__).parents[2] / "course"
PRESENT = "section.present:not(.stack)"


def publish(*arguments, course=COURSE):
    command = [
        sys.executable,
        "-c",
        "from clusterlab.cli import main; main()",
        *arguments,
        "02",
        "--course",
        course,
    ]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def assert_the_lab_works(page):
    frame = page.locator("iframe.lab").first
    frame.scroll_into_view_if_needed()
    lab = LabOnPage(page, frame.content_frame.locator(".cl-lab")).wait()
    lab.slide("step", "End")
    assert lab.score() > 0.9


def test_the_site(browser, tmp_path):
    run = publish("site", tmp_path, "--repository", "https://github.com/OWNER/NAME")
    assert run.returncode == 0, run.stderr
    tab = Page(browser)
    tab.page.goto((tmp_path / "index.html").as_uri())
    tab.page.get_by_role("link", name="k-means").last.click()
    expect(tab.page.locator("mjx-container svg").first).to_be_visible()
    expect(tab.page.locator(".figure-box .main-svg").first).to_be_visible()
    assert_the_lab_works(tab.page)
    assert "gh/OWNER/NAME/HEAD" in tab.page.get_by_role("link", name="on Binder").get_attribute("href")
    assert tab.page.locator("article a[href*='.ipynb']:not([href*=mybinder])").count() == 0
    text = tab.page.locator("article").inner_text()
    assert "def kmeans(" in text and "new_labels" not in text
    tab.page.goto((tmp_path / "search.html").as_uri() + "?q=COPKMeans")
    expect(tab.page.get_by_role("link", name="clusterlab.COPKMeans", exact=True)).to_be_visible()
    tab.page.close()
    assert tab.errors == []


def test_the_slides(browser, tmp_path):
    run = publish("slides", tmp_path)
    assert run.returncode == 0, run.stderr
    tab = Page(browser, (1280, 720))
    tab.page.goto((tmp_path / "02_kmeans.html").as_uri())
    expect(tab.page.locator("mjx-container svg").first).to_be_attached()
    slide = tab.page.locator(PRESENT)
    asked = 0
    for _ in range(tab.page.evaluate("Reveal.getTotalSlides()")):
        for answer in slide.locator("summary").all():
            answer.click()
            asked += 1
            tab.page.wait_for_function(f"document.querySelector('{PRESENT}').scrollHeight <= 720")
        assert slide.evaluate("slide => slide.scrollHeight") <= 720
        if slide.locator("iframe").count():
            assert asked, "The room must predict before it sees the lab."
            assert_the_lab_works(tab.page)
        tab.page.evaluate("Reveal.next()")
    expect(slide).to_contain_text("Recap")
    tab.page.close()
    assert tab.errors == []


def test_what_is_too_large_stays_on_its_slide(browser, tmp_path):
    chapter = tmp_path / "chapters" / "02_large.py"
    chapter.parent.mkdir()
    formula = " + ".join(f"x_{{{number}}}" for number in range(40))
    cells = [
        f'# %% [markdown] tags=["slide"]\n# # Large\n#\n# $${formula}$$',
        '# %% tags=["slide"]\nimport clusterlab as cl\ncl.plots.lines([0, 1], {"y": [0, 1]}, height=2000)',
        '# %% tags=["slide"]\nimport pandas as pd\npd.DataFrame([range(10**6, 10**6 + 12)])',
    ]
    chapter.write_text("\n\n".join(cells), encoding="utf-8")
    run = publish("slides", tmp_path / "out", course=tmp_path)
    assert run.returncode == 0, run.stderr
    tab = Page(browser, (1280, 720))
    tab.page.goto((tmp_path / "out" / "02_large.html").as_uri())
    for thing in ["mjx-container > svg", ".main-svg", "table"]:
        shown = tab.page.locator(f"{PRESENT} {thing}").first
        expect(shown).to_be_in_viewport(ratio=1)
        assert shown.bounding_box()["width"] > 1000
        tab.page.evaluate("Reveal.next()")
    tab.page.close()


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    assert "new or empty folder" in publish("site", tmp_path).stderr
    assert (tmp_path / "index.html").read_text(encoding="utf-8") == "mine"
