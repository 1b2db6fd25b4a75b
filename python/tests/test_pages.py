"""The reports in a real browser, and the code of the docs."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

ROOT = Path(__file__).parents[2]
HOSTILE_NAME = "<img src=x onerror=document.title='run'> & 'co'.edges"


@pytest.fixture(scope="module")
def browser():
    driver = shutil.which("chromedriver")
    if driver is None:
        pytest.skip("there is no chromedriver")
    options = webdriver.ChromeOptions()
    for argument in ("--headless", "--no-sandbox", "--disable-background-networking", "--window-size=1200,900"):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.mark.parametrize(
    ("words", "plots"),
    [
        (["compare", "-n", 200, "--stats", "triangles,overlap,clustering_by_degree"], 3),
        (["diagnose", "--space", "all", "-n", 64, "--seed", 1], 7),
    ],
)
def test_a_report_shows_its_plots_and_its_command_makes_it_again(cli, browser, words, plots):
    shutil.copy("examples/karate.edges", HOSTILE_NAME)
    cli(words[0], HOSTILE_NAME, *words[1:], "--report", "page.html")
    browser.get(Path("page.html").resolve().as_uri())
    assert browser.find_element(By.TAG_NAME, "h1").text.endswith(HOSTILE_NAME)
    assert browser.find_elements(By.CSS_SELECTOR, "img, script, link") == []
    assert browser.get_log("browser") == []
    figures = browser.find_elements(By.TAG_NAME, "svg")
    assert len(figures) == plots + 1
    assert all(figure.size["width"] > 250 and figure.size["height"] > 150 for figure in figures)

    command = browser.find_element(By.TAG_NAME, "pre").text
    first = Path("page.html").rename("first.html")
    subprocess.run(command, shell=True, check=True)
    assert Path("page.html").read_text() == first.read_text()


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```python" in page.read_text()]


@pytest.mark.filterwarnings("ignore:More chains")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_of_the_docs_runs(page):
    names = {}
    for snippet in re.findall(r"```python\n(.*?)```", page.read_text(), flags=re.DOTALL):
        exec(compile(snippet, page.name, "exec"), names)
    assert "jdmix" in names
