"""The page in headless Chromium and Firefox, each found on PATH with its driver.

With SCREENSHOTS set to a folder, pictures are saved there.
"""

import math
import os
import shutil
import subprocess
import sys
from urllib.parse import urlencode

import pytest

pytestmark = pytest.mark.browser
DESKTOP, PHONE = (1180, 1150), (360, 740)
LARGE = {"Ash": 520, "Birch": 480, "Cedar": 300, "Dogwood": 40}
#: A wide face, and the default on many Linux systems.
FONT = "DejaVu Sans"
SIZES = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])


class Server:
    """`expmech explore`, which keeps its port when it is started again."""

    port = 0

    def start(self):
        command = [sys.executable, "-m", "expmech", "explore", "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        self.port = int(self.address.rstrip("/").rpartition(":")[2])

    def stop(self):
        self.process.terminate()
        self.process.communicate()


@pytest.fixture(scope="module")
def server():
    server = Server()
    server.start()
    yield server
    server.stop()


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"no {names[0]}")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    """A browser that resolves no name, so that it reaches nothing but the test's server."""
    from selenium import webdriver

    if request.param == "chromium":
        options, start = webdriver.ChromeOptions(), webdriver.Chrome
        service = webdriver.ChromeService(program("chromedriver"))
        options.binary_location = program("chromium", "google-chrome")
        for feature in ("gpu", "quic", "background-networking", "component-update", "sync"):
            options.add_argument(f"--disable-{feature}")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        options.add_argument("--no-proxy-server")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # it does not start as root otherwise
    else:
        options, start = webdriver.FirefoxOptions(), webdriver.Firefox
        service = webdriver.FirefoxService(program("geckodriver"))
        options.binary_location = program("firefox-esr", "firefox")
        options.set_preference("network.dns.disabled", True)
        options.set_preference("network.proxy.type", 0)
    options.add_argument("--headless")
    options.enable_bidi = True
    with start(options, service) as driver:
        yield driver


class Page:
    """What a visitor does and sees."""

    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def open(self, votes=None, size=DESKTOP):
        rows = (votes or {}).items()
        fields = [pair for name, n in rows for pair in (("name", name), ("votes", n))]
        self.follow(urlencode([*fields, ("from", 0), ("to", 1)]) if votes else "", size)
        self.settles()

    def follow(self, fragment, size=DESKTOP):
        viewport = dict(zip(("width", "height"), size, strict=True))
        window = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=window, viewport=viewport)
        self.driver.get("about:blank")
        self.driver.get(f"{self.address}#{fragment}")
        self.driver.execute_script("document.body.style.fontFamily = arguments[0]", FONT)

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def labelled(self, label):
        return self[f'[aria-label="{label}"]']

    def each(self, selector, expression="node.innerText.trim()"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})"
        return self.driver.execute_script(script, selector)

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.driver, 60, 0.1).until(lambda _: condition())

    def shows(self, selector, text):
        self.until(lambda: any(text in shown for shown in self.each(selector)[:1]))

    def settles(self):
        self.until(lambda: self.each(".chance") and not self.each(".stale"))

    def dims(self):
        opacities = "Number(getComputedStyle(node).opacity)"
        self.until(lambda: max(self.each(".result", opacities)) < 0.5)
        self.until(lambda: self.each("#status", opacities) == [1])

    def boxes(self, selector):
        return self.each(selector, "node.getBoundingClientRect().toJSON()")

    def cut(self, selector):
        """The texts that do not fit in their boxes."""
        over = "node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight"
        return [*filter(None, self.each(selector, f"({over}) && (node.value ?? node.innerText)"))]

    def in_sight(self, selector):
        box = self.boxes(selector)[0]
        return box["top"] >= 0 and box["bottom"] <= self.driver.execute_script("return innerHeight")

    def enter(self, field, text):
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", field)
        self.press(text)

    def actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        from selenium.webdriver import Keys

        self.actions().send_keys(*(getattr(Keys, key, key) for key in keys)).perform()

    def choose(self, end, name):
        from selenium.webdriver.support.select import Select

        Select(self[end]).select_by_visible_text(name)

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{name}-{self.driver.name}.png")


@pytest.fixture
def page(browser, server):
    page, faults = Page(browser, server.address), []
    handler = browser.script.add_javascript_error_handler(faults.append)
    page.open()
    yield page
    browser.script.remove_javascript_error_handler(handler)
    assert faults == []


def chances(votes, epsilon):
    """The law as the page prints it, for chances of 1% or more."""
    weights = [math.exp(epsilon * count / 2) for count in votes]
    return [f"{weight / sum(weights):.1%}" for weight in weights]


def test_voting_sampling_and_resetting(page):
    assert page.each(".chance") == ["17.5%", "78.3%", "3.9%", "0.32%"]
    for _ in range(6):
        page["#sample"].click()
    page['[data-draws="1000"]'].click()
    page.shows("#many-total", "Draws: 1,006.")
    drawn = page.each("#many td:last-child")
    assert sum(int(text.split("(")[1].rstrip(")")) for text in drawn) == 1006
    page.photograph("explorer")
    page.labelled("One vote more for Tea").click()
    page.shows(".chance", "25.9%")
    page.enter(page.labelled("Votes for Coffee"), "3000")
    page.shows(".chance", "e-647%")
    page["#reset"].click()
    page.shows(".chance", "17.5%")
    page.driver.back()
    page.shows(".chance", "e-647%")


def test_many_draws_end_in_the_latest(page):
    page.open({"Tea": 0, "Coffee": 900})
    page['[data-draws="1000"]'].click()
    page.shows("#many-total", "Draws: 1,000.")
    assert (page.each("#latest"), page.each("#history li")) == (["Coffee"], ["Coffee"] * 24)


def test_draws_last_as_long_as_their_law(page):
    page.open({"Tea": 900, "Coffee": 0})
    page['[data-draws="10"]'].click()
    page.shows("#many-total", "Draws: 10.")
    page.enter(page[".name"], "Green tea")
    page.enter(page["#epsilon"], "BACKSPACE")
    page.press("1,0")
    page.choose("#from", "Coffee")
    page["#sample"].click()
    page.shows("#many-total", "Draws: 11.")
    assert page.each("#history li") == ["Green tea"] * 11


def test_draws_are_cleared_with_the_law_that_they_came_from(page):
    for change in (
        lambda: page["#slider"].send_keys("\ue012"),  # the left arrow
        page.labelled("One vote fewer for Tea").click,
        page.labelled("Remove Coffee").click,
    ):
        page["#sample"].click()
        page.shows("#many-total", "Draws: 1.")
        assert page.each("#history li") == page.each("#latest")
        change()
        assert (page.each("#latest"), page.each("#history li")) == (["no draw yet"], [])
        assert set(page.each("#many td:last-child")) == {"none yet"}


def test_back_reload_and_a_shared_link_keep_the_poll(page):
    page.enter(page.labelled("Name of category 1"), "Maté & #1")
    page.enter(page.labelled("Votes for Water"), "14")
    page.enter(page["#epsilon"], "0.5")
    page.choose("#to", "Juice")
    link = page.driver.current_url

    def arrive(go):
        page.driver.get(f"{page.address}static/icon.svg")
        go()

    for visit in (
        lambda: arrive(page.driver.back),
        page.driver.refresh,
        lambda: arrive(lambda: page.driver.get(link)),
    ):
        visit()
        page.settles()
        assert page.each(".chance") == chances([12, 15, 9, 14], 0.5)
        assert page.each(".name", "node.value") == ["Maté & #1", "Coffee", "Juice", "Water"]
        assert page.each("#epsilon, select", "node.value") == ["0.5", "Coffee", "Juice"]


def test_a_wrong_count_is_marked_and_dims_the_results(page):
    field = page.labelled("Votes for Water")
    for text in ("150000", "-1", "2.5", "15-"):
        page.enter(field, text)
        assert page.each("[aria-invalid=true]", "node.value") == [text]
        assert "a whole number from 0 to 100,000" in page["li:last-child .problem"].text
        assert not page["#sample"].is_enabled()
        page.dims()
        page.shows("#status", "category 4")
    page.photograph("wrong")
    page.enter(field, "15")
    page.settles()
    assert page.each(".chance") == chances([12, 15, 9, 15], 1)
    assert not page["li:last-child .problem"].is_displayed()
    for text in ("11", "0.00000000001"):
        page.enter(page["#epsilon"], text)
        assert page.each("[aria-invalid=true]", "node.value") == [text]
        page.shows("#status", "from 0 to 10, to at most 10 places")


def test_the_page_waits_for_a_stopped_server(page, server):
    server.stop()
    try:
        page.enter(page["#epsilon"], "0.2")
        page.dims()
        page.shows("#status", "Is expmech explore still running?")
    finally:
        server.start()
    page["#sample"].click()
    page.shows("#many-total", "Draws: 1.")
    page.settles()
    assert page.each("#many td:nth-child(2)") == chances([12, 15, 9, 4], 0.2)
    assert page.each("#status") == [""]


def test_the_waiting_sign_covers_nothing_and_goes_with_its_request(page, server):
    page.open(size=PHONE)
    # To a whole pixel, since Firefox rounds a fraction only later.
    page.each("#categories", "scrollTo(0, node.offsetTop - 90)")
    fields = page.boxes("#categories li")
    server.stop()
    try:
        page.labelled("One vote more for Tea").click()
        page.shows("#status", "still running?")
        page.dims()
        page.photograph("waiting")
        assert page.boxes("#categories li") == fields
        assert page.boxes("#status")[0]["bottom"] <= fields[0]["top"]
        page.labelled("One vote fewer for Tea").click()
        page.until(lambda: page.each("#status") == [""])
        page["#sample"].click()
        page.shows("#status", "still running?")
        page["#reset"].click()
    finally:
        server.start()
    page.settles()
    page.until(lambda: page.each("#status") == [""])


def test_removing_a_row_keeps_the_two_that_are_compared(page):
    page.choose("#from", "Coffee")
    page.choose("#to", "Juice")
    page.labelled("Remove Tea").click()
    page.settles()
    assert page.each("select", "node.value") == ["Coffee", "Juice"]
    assert page.each("#neighbor td:nth-child(3)")[:2] == chances([14, 10, 4], 1)[:2]
    page.labelled("Remove Coffee").click()
    page.settles()
    assert page.each("select", "node.value") == ["", "Juice"]
    assert page["#no-neighbor"].is_displayed()


def test_the_curves_of_a_large_poll_can_be_read(page):
    def error(epsilon):
        weights = {520 - count: math.exp(epsilon * (count - 520) / 2) for count in LARGE.values()}
        return sum(gap * weight for gap, weight in weights.items()) / sum(weights.values())

    page.open(LARGE)
    heights = page.each("polyline.curve0", "Array.from(node.points, (point) => point.y)")[0]
    assert sum(0 < y < 150 for y in heights) > len(heights) / 2  # the plot is 170 high
    page["#slider"].send_keys("\ue012" * 20)  # the left arrow
    page.settles()
    assert page.each(".legend b")[:2] == ["0.01", f"{error(0.01):.3g}"]
    page.actions().move_to_element_with_offset(page["#chart"], 60, 0).perform()
    epsilon, shown = page.each(".legend b")[:2]
    assert 0.02 < float(epsilon) < 0.2
    assert shown == f"{error(float(epsilon)):.3g}"
    page.photograph("large")
    page.actions().move_to_element(page["h1"]).perform()
    assert page.each(".legend b")[0] == "0.01"


@pytest.mark.parametrize("votes", [{"Tea": 7, "Coffee": 7}, {"Tea": 0}], ids=["two", "one"])
def test_the_curves_of_a_tie_run_along_the_foot(page, votes):
    assert not page["#tied"].is_displayed()
    page.open(votes)
    curves = page.each("polyline", "Array.from(node.points, (point) => point.y)")
    assert {*curves[0], *curves[1]} == {170}
    assert page.each("#chart svg", "node.height.baseVal.value") > [170]
    assert page.each(".legend b")[1:3] == ["0", "0"]
    assert "both errors are 0" in page["#tied"].text
    page.photograph(f"tie-{len(votes)}")


@SIZES
def test_no_number_is_cut_or_runs_into_another(page, size):
    page.open({"Tea": 100_000, "Coffee": 0, "Juice": 0}, size)
    slider = page.boxes("#slider")
    for epsilon in ("0.00013", "0.0000000001", "10"):
        page.enter(page["#epsilon"], epsilon)
        page.settles()
        assert page.cut("body, input, th, td, .chance, section") == []
        low, high = page.boxes(".limits span")
        assert low["right"] + 10 < high["left"] or low["bottom"] < high["top"] + 1
        assert (page.boxes("#slider") == slider) == (len(epsilon) <= 7)
        page.each("#neighbor", "node.scrollIntoView()")
        page.photograph(f"numbers-{epsilon}-{size[0]}")
        page.each("h1", "scrollTo(0, 0)")
    assert "1,000,000" in page.each("#chart text", "node.textContent")
    (chart,) = page.boxes("#chart")
    for tick in page.boxes("#chart text"):
        assert chart["left"] <= tick["left"] < tick["right"] <= chart["right"]


@SIZES
def test_long_names_show_whole_and_are_told_apart(page, size):
    start = "Those who would like the library to stay open later on weekday evenings, "
    names = [start + "in summer", start + "in winter"]
    page.open({"Tea": 3, names[1]: 5}, size)
    page.enter(page[".name"], names[0])
    page.press("ENTER")
    assert page.each(".name", "node.value") == names
    assert page.cut("body, .name, td") == []
    moves = [f"{names[0]}loses a vote", f"{names[1]}gains a vote"]
    assert page.each("#neighbor td:first-child", "node.textContent") == moves
    page.photograph(f"names-{size[0]}")
    page.follow("name=Tea&votes=1&name=Tea&votes=2")
    assert page.each("#from option", "node.text") == ["Tea (1)", "Tea (2)"]


def test_the_limit_on_categories_is_stated_and_a_link_loses_nothing(page):
    page.follow("&".join(f"name=c{i}&votes={i}" for i in range(14)))
    assert len(page.each(".name")) == 14
    page.shows("#status", "The most is 12 categories: remove 2.")
    assert not page["#sample"].is_enabled()
    page.labelled("Remove c0").click()
    page.labelled("Remove c5").click()
    page.settles()
    assert not page["#add"].is_enabled()
    assert page["#full"].text == "A poll has at most 12 categories."
    page.labelled("Remove c9").click()
    assert page["#add"].is_enabled()
    assert not page["#full"].is_displayed()
    page.follow("name=Tea&votes=1&votes=2")
    assert page.each(".votes", "node.value") == ["1", "2"]
    page.follow("epsilon=0.5")
    page.settles()
    assert page.each(".chance") == chances([12, 15, 9, 4], 0.5)


def test_back_undoes_a_double_click_on_reset(page):
    page.open(LARGE)
    page.actions().double_click(page["#reset"]).perform()
    page.shows(".chance", "17.5%")
    page.driver.back()
    page.until(lambda: page.each(".name", "node.value") == list(LARGE))


@pytest.mark.parametrize(("key", "name"), [("ENTER", "Tea"), ("SPACE", "Water")])
def test_a_key_pressed_twice_removes_one_row(page, key, name):
    names = page.each(".name", "node.value")
    page.each(f'[aria-label="Remove {name}"]', "node.focus()")
    page.press(key, key)
    assert page.each(".name", "node.value") == [other for other in names if other != name]


def test_a_double_click_removes_one_row(page):
    # A driver's own double click turns into two single ones on a busy machine.
    script = """const { x, y } = arguments[0].getBoundingClientRect();
        for (const detail of [1, 2]) {
          const under = document.elementFromPoint(x + 9, y + 9);
          under.dispatchEvent(new MouseEvent("click", { detail }));
        }"""
    page.driver.execute_script(script, page.labelled("Remove Tea"))
    assert page.each(".name", "node.value") == ["Coffee", "Juice", "Water"]


def test_a_phone(page):
    page.open({"Sparkling mineral water": 100_000, "Freshly pressed juice": 99_996}, PHONE)
    assert page.cut("input, textarea") == []
    controls = "button, input, select, textarea"
    assert min(page.each(controls, "Math.min(node.offsetWidth, node.offsetHeight)")) >= 44
    assert page.each("html", "node.scrollWidth")[0] <= PHONE[0]
    page.photograph("phone")
    page.each("#chart", "node.scrollIntoView({block: 'center'})")
    assert page.in_sight("#chart")
    assert page.in_sight("#slider")
    page.photograph("phone-chart")
    page.enter(page[".votes"], "x")
    page.each("#chart", "node.scrollIntoView()")
    assert page.in_sight("#status")


def test_by_keyboard_alone(page):
    page.press("TAB", "TAB", "HOME")
    page.shows(".chance", "25.0%")
    page.press("RIGHT")
    assert page.each("#epsilon", "node.value") == ["0.0001"]
    page.press(*["TAB"] * 6, "ENTER")
    page.shows("#many tbody td", "Coffee")
    page.press("TAB")
    assert page.each(":focus", "node.value") == ["Coffee"]


def test_a_label_from_a_link_stays_text(page):
    label = "<img src=x onerror=alert(1)>" + "w" * 30
    page.open({label: 900, "Tea": 1}, PHONE)
    page["#sample"].click()
    page.shows("#latest", label)
    assert page.each("img") == []
    assert page.each("html", "node.scrollWidth")[0] <= PHONE[0]
