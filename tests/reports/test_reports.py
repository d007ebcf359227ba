import shutil

import numpy as np
import pytest
from matplotlib import pyplot
from support import ASYMMETRIC, Written

import hedgerow as hr
from hedgerow.games import Decision, Payoff
from hedgerow.learners import Hedge
from hedgerow.reports.views.tree import TreeView

HOSTILE = "</script><img src=x onerror=alert(1)> $\\x$"
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("the page's tests need a browser: chromium is not on the path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Open a solution's page at phone width. It must ask for nothing, and raise nothing."""
    page, faults = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.endswith("page.html") or faults.append(request))

    def visit(solution, *line):
        solution.report(tmp_path / "page.html", line)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield visit
    assert not faults and page.evaluate("document.documentElement.scrollWidth") <= 375
    page.close()


@pytest.fixture(scope="module")
def flop():
    return hr.solve(
        hr.games.Holdem("Qs7h2h", ("QQ+,AKs,T9s", "JJ-TT,AQs"), 100, 300, "50%", "allin")
    )


def test_matrix_page_keeps_labels_as_text(opened):
    game = hr.games.MatrixGame(ASYMMETRIC, [HOSTILE, "b"], ["c", HOSTILE], HOSTILE)
    page = opened(hr.solve(game))
    assert page.inner_text("h1") == HOSTILE and "1/5" in page.inner_text("dl")
    assert page.inner_text("th[scope=row]") == HOSTILE and not page.query_selector("img")
    assert page.locator("td.payoff").all_inner_texts() == ["2", "-1", "-1", "1"]


def test_tree_page_by_keyboard(opened):
    solution = hr.solve("kuhn")
    page = opened(solution)
    assert page.locator(".drawing g").count() == 55
    page.get_by_role("button", name="Q v K").press("Enter")
    assert page.inner_text("#tree h2") == "Player 0 knows: Q"
    page.keyboard.press("Tab")
    while page.evaluate("document.activeElement.textContent") != "check":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#tree h2") == "Player 1 knows: K check"
    assert "33.3%" in opened(solution, "K v Q", "bet").inner_text("#tree table")
    hostile = Written(lambda moves: Payoff(1) if moves else Decision(0, HOSTILE, [HOSTILE]))
    assert HOSTILE in opened(hr.solve(hostile)).inner_text("#tree h2")


@pytest.mark.parametrize(("chance", "leaf"), [(-1, -2), (7, 5)])
def test_tree_page_takes_its_owners_from_the_data(opened, monkeypatch, chance, leaf):
    solution, page_data = hr.solve("kuhn"), TreeView.page_data
    usual = opened(solution).inner_html("#tree")

    def renumbered(*arguments):
        tree = page_data(*arguments)["tree"]
        new = {tree["owners"]["chance"]: chance, tree["owners"]["leaf"]: leaf}
        owner = [new.get(old, old) for old in tree["owner"]]
        return {"tree": tree | {"owner": owner, "owners": {"chance": chance, "leaf": leaf}}}

    monkeypatch.setattr(TreeView, "page_data", renumbered)
    assert opened(solution).inner_html("#tree") == usual


def test_holdem_page_shows_what_at_gives(opened, flop):
    page = opened(flop)
    assert page.locator(".grid button").count() == 169
    for action in ("check", "bet 50", "call"):
        page.locator("button.action", has_text=action).click()
    assert page.get_by_label("Qs", exact=True).is_disabled()
    page.get_by_label("3d", exact=True).click()
    page.locator(".grid button").first.focus()
    page.keyboard.press("ArrowRight")
    here = flop.at("check", "bet 50", "call", "3d")["AKs"]
    cells = page.locator("#detail tr").nth(1).locator("td").all_inner_texts()
    assert cells[-3:] == [f"{here['ev']:.1f}", f"{here['equity']:.1%}", f"{here['weight']:.2f}"]
    assert "holds what fits of the flop and the turn" in page.inner_text(".note")
    assert "pot 100" in opened(flop, "check, check, 3d, check, check, 4d").inner_text("#holdem h2")


def test_minimax_slider_and_charts(opened):
    proof = hr.equilibria.minimax.prove(ASYMMETRIC)
    page = opened(proof)
    assert f"{proof.iterations:,}" in page.inner_text("#match dl")
    page.get_by_role("slider").press("Home")
    assert page.locator("#match dd").all_inner_texts()[:3] == ["1", "0.5", "0"]
    assert opened(hr.solve("push_fold")).locator(".grid button").count() == 338


def test_notebook_html_is_escaped(flop):
    game = hr.games.MatrixGame(ASYMMETRIC, [HOSTILE, "b"], name=HOSTILE)
    for shown in (game, hr.solve(game)):
        assert "<img" not in shown._repr_html_() and "&lt;/script&gt;" in shown._repr_html_()
    assert "K check bet" in hr.solve("kuhn")._repr_html_() and "AKs" in flop._repr_html_()


def test_plots_draw_the_data():
    game = hr.games.MatrixGame([[0, -1, 2], [1, 0, -1], [-1, 1, 0]], [HOSTILE, "_b", "c"])
    learner = Hedge(3, rate=0.2, history=True)
    match = hr.play(game, learner, Hedge(3, rate=0.2), 500)
    gap, envelope = (line.get_ydata() for line in hr.reports.plot_gap(match).lines)
    assert gap[-1] == pytest.approx(match.gap) and (gap <= envelope).all()
    for played in (match, learner):
        regret, bound = (
            np.array(line.get_ydata()) for line in hr.reports.plot_regret(played).lines[:2]
        )
        assert (regret <= bound).all()
        weights = hr.reports.plot_weights(played)
        assert np.allclose(sum(line.get_ydata() for line in weights.lines), 1)
        weights.figure.canvas.draw()
    last, average = (line.get_xydata() for line in hr.reports.plot_simplex(match).lines[:2])
    assert last[-100:].std(axis=0).sum() > max(
        last[:100].std(axis=0).sum(), 5 * average[-100:].std(axis=0).sum()
    )
    assert [bar.get_width() for bar in hr.solve(ASYMMETRIC).plot().patches] == pytest.approx(
        [0.4, 0.6] * 2
    )
    pyplot.close("all")


def test_plots_refuse_what_they_cannot_draw():
    for plot in (hr.reports.plot_gap, hr.reports.plot_strategies, hr.reports.plot_simplex):
        with pytest.raises(hr.HedgerowError, match="pass a"):
            plot(hr.learners.Hedge(3))
    all_in = hr.solve(hr.games.Holdem("Ks8h5h4c4d", ("AA", "KK"), 10, 0))
    assert not hr.reports.plot_strategies(all_in).patches
