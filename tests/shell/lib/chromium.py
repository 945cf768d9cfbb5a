# SPDX-License-Identifier: GPL-2.0
"""Opens a local page in headless Chromium, and uses it as standard input says, one step a line.

Usage: chromium.py PAGE <STEPS

    keys KEY...               press keys, such as: / Enter ArrowDown
    type TEXT                 type into whatever has the focus
    hover|click CSS X Y       X and Y are within the element: pixels, or a part of it such as 50%
    drag CSS X Y X2           the same, with the button held up to X2
    print CSS                 print the text of each element that matches, one a line
    eval EXPRESSION           print its value
    scheme light|dark
    screenshot FILE

Fails if the page logs anything, throws, opens a dialog, or asks for anything but itself.
"""

import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
COMPLAINTS = {"Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded", "Page.javascriptDialogOpening"}
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Browser:
    """Speaks the DevTools protocol, which Chromium reads from descriptor 3 and writes to 4."""

    def __init__(self, profile: str, page: str) -> None:
        program = shutil.which("chromium") or "chromium-browser"
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        self.process = subprocess.Popen(
            ["bash", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "-", program, *flags, "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.url = Path(page).resolve().as_uri()
        self.unread = b""
        self.last_id = 0
        self.session: dict[str, str] = {}

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read(1 << 20) or sys.exit("Chromium has ended")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        if method in COMPLAINTS or "error" in message:
            sys.exit(f"the page complains: {message}")
        if method == "Network.requestWillBeSent" and message["params"]["request"]["url"] not in (self.url, "data:,"):
            sys.exit(f"the page asks for {message['params']['request']['url']}")
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message["result"]

    def load(self) -> None:
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Runtime", "Log", "Network", "Page"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=1280, height=720, deviceScaleFactor=1, mobile=False)
        self.call("Page.navigate", url=self.url)
        while self.evaluate("location.protocol + document.readyState") != "file:complete":
            time.sleep(0.02)

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            sys.exit(f"{expression}: {reply['result']}")
        return reply["result"].get("value")

    def use_mouse(self, verb: str, selector: str, *offsets: str) -> None:
        box = self.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")

        def place(start: float, size: float, offset: str) -> float:
            return start + (float(offset[:-1]) * size / 100 if offset.endswith("%") else float(offset))

        def send(kind: str, offset: str, button: str) -> None:
            x, y = place(box["x"], box["width"], offset), place(box["y"], box["height"], offsets[1])
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=button, clickCount=1)

        send("mouseMoved", offsets[0], "none")
        if verb != "hover":
            end = offsets[2 if verb == "drag" else 0]
            send("mousePressed", offsets[0], "left")
            send("mouseMoved", end, "left")
            send("mouseReleased", end, "left")

    def step(self, verb: str, rest: str) -> None:
        if verb == "keys":
            for key in rest.split():
                self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        elif verb == "type":
            self.call("Input.insertText", text=rest)
        elif verb in ("hover", "click", "drag"):
            self.use_mouse(verb, *rest.split())
        elif verb == "print":
            for text in self.evaluate(f"[...document.querySelectorAll({json.dumps(rest)})].map((each) => each.innerText)"):
                print(" ".join(text.split()))
        elif verb == "eval":
            print(self.evaluate(rest))
        elif verb == "scheme":
            self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": rest}])
        elif verb == "screenshot":
            Path(rest).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
        else:
            sys.exit(f"unknown step '{verb}'")
        self.evaluate(NEXT_FRAME)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile, sys.argv[1])
        try:
            browser.load()
            browser.evaluate(NEXT_FRAME)
            for line in sys.stdin:
                verb, _, rest = line.strip().partition(" ")
                browser.step(verb, rest)
        finally:
            browser.process.terminate()
            browser.process.wait()


main()
