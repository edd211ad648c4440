"""The query box and the dendrogram, in real JupyterLab."""

from playwright.sync_api import expect


def test_a_query_is_typed_mistyped_and_mended(notebook):
    lab = notebook.show("cl.labs.sting()")
    expect(lab.status).to_contain_text("3 regions")
    box = lab.root.get_by_role("textbox")
    box.fill("select region from houses where density > 100")
    lab.button("Run").click()
    expect(lab.root.locator("mark")).to_have_text(">")
    expect(lab.root.get_by_role("alert")).to_contain_text("Expected IN")
    box.fill("select count(age) from houses where density in (100, inf)")
    box.press("Tab")
    expect(lab.status).to_contain_text("5 regions")
    expect(lab.root.locator("mark")).to_have_count(0)


def test_a_click_in_the_dendrogram_moves_the_cut(notebook):
    lab = notebook.show("cl.labs.hac()")
    expect(lab.status).to_contain_text("4 clusters")
    lab.root.locator(".cl-chart").click(position={"x": 200, "y": 12})
    expect(lab.status).to_contain_text("1 cluster ")
