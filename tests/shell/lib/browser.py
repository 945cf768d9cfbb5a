# SPDX-License-Identifier: GPL-2.0
"""Opens a local page in a headless browser, and uses it as standard input says, one step a line.

Usage: browser.py chromium|firefox PAGE <STEPS

    keys KEY...               press keys, such as: / Enter ArrowDown Tab
    type TEXT                 type into whatever has the focus
    hover|click CSS X Y       X and Y are within the element: pixels, or a part of it such as 50%
    drag CSS X Y X2           the same, with the button held up to X2
    print CSS                 print the text of each visible element that matches, one a line
    cut CSS                   print the text of each that is too narrow for it
    eval EXPRESSION           print its value
    reload                    open the present address afresh
    back                      press the Back button
    size WIDTH HEIGHT         of the page, which starts at 1280 by 720
    scheme light|dark
    screenshot FILE

Fails if the page logs anything, throws, opens a dialog, or asks for anything but itself.
"""

import base64
import json
import sys
import tempfile
import time
from pathlib import Path

from chromium import Chromium
from firefox import Firefox

Browser = Chromium | Firefox

NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
GO_BACK = "new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })"


def load(browser: Browser, url: str) -> None:
    browser.navigate(url)
    while browser.evaluate("location.protocol + document.readyState") != f"{url.partition(':')[0]}:complete":
        time.sleep(0.02)


def use_mouse(browser: Browser, verb: str, selector: str, *offsets: str) -> None:
    box = browser.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")

    def place(start: float, size: float, offset: str) -> int:
        return round(start + min(float(offset[:-1]) * size / 100 if offset.endswith("%") else float(offset), size - 1))

    x, y = place(box["x"], box["width"], offsets[0]), place(box["y"], box["height"], offsets[1])
    browser.point(x, y, None if verb == "hover" else place(box["x"], box["width"], offsets[2 if verb == "drag" else 0]))


def print_texts(browser: Browser, selector: str, condition: str) -> None:
    found = f"[...document.querySelectorAll({json.dumps(selector)})].filter((each) => {condition})"
    for text in browser.evaluate(f"{found}.map((each) => each.innerText)"):
        print(" ".join(text.split()))


def step(browser: Browser, verb: str, rest: str) -> None:
    if verb == "keys":
        for key in rest.split():
            browser.press(key)
    elif verb == "type":
        browser.type(rest)
    elif verb in ("hover", "click", "drag"):
        use_mouse(browser, verb, *rest.split())
    elif verb == "print":
        print_texts(browser, rest, "each.getClientRects().length")
    elif verb == "cut":
        print_texts(browser, rest, "each.scrollWidth > each.clientWidth")
    elif verb == "eval":
        print(browser.evaluate(rest))
    elif verb == "reload":
        for url in "about:blank", browser.evaluate("location.href"):
            load(browser, url)
    elif verb == "back":
        browser.evaluate(GO_BACK)
    elif verb == "size":
        browser.resize(*map(int, rest.split()))
    elif verb == "scheme":
        browser.set_scheme(rest)
    elif verb == "screenshot":
        Path(rest).write_bytes(base64.b64decode(browser.screenshot()))
    else:
        sys.exit(f"unknown step '{verb}'")


def main() -> None:
    url = Path(sys.argv[2]).resolve().as_uri()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser: Browser = Firefox(profile, url) if sys.argv[1] == "firefox" else Chromium(profile, url)
        try:
            browser.connect()
            load(browser, "about:blank")
            browser.resize(1280, 720)
            load(browser, url)
            for line in sys.stdin:
                browser.evaluate(NEXT_FRAME)
                verb, _, rest = line.strip().partition(" ")
                step(browser, verb, rest)
            browser.evaluate(NEXT_FRAME)
        finally:
            browser.process.terminate()
            browser.process.wait()


main()
