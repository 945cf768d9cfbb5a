# SPDX-License-Identifier: GPL-2.0
"""Headless Firefox, for browser.py. It speaks Marionette, on a port of its own choice."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "devtools.console.stdout.content": True,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
}
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


class Firefox:
    def __init__(self, profile: str, url: str) -> None:
        self.profile, self.url, self.last_id = Path(profile), url, 0
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
        (self.profile / "user.js").write_text("".join(lines))
        with open(self.profile / "log", "wb") as log:
            self.process = subprocess.Popen(
                [shutil.which("firefox-esr") or "firefox", "--headless", "--marionette", "--no-remote", "--profile", profile],
                env={**os.environ, "HOME": profile, "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def connect(self) -> None:
        port = self.profile / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None:
                sys.exit(f"Firefox has ended: {(self.profile / 'log').read_text()}")
            time.sleep(0.05)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text()))).makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession", timeouts={"script": 1_000_000})

    def receive(self) -> Any:
        length = b""
        while not length.endswith(b":"):
            length += self.stream.read(1) or sys.exit("Firefox has ended")
        return json.loads(self.stream.read(int(length[:-1])))

    def call(self, command: str, **params: Any) -> Any:
        self.last_id += 1
        request = json.dumps([0, self.last_id, command, params]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self.receive()
        complaints = [line for line in (self.profile / "log").read_text(errors="replace").splitlines() if self.url in line]
        if error or complaints:
            sys.exit(f"the page complains: {error or complaints}")
        return (result or {}).get("value")

    def evaluate(self, expression: str) -> Any:
        return self.call("WebDriver:ExecuteScript", script=f"return ({expression});", args=[])

    def navigate(self, url: str) -> None:
        self.call("WebDriver:Navigate", url=url)

    def perform(self, device: str, actions: list[dict[str, Any]]) -> None:
        self.call("WebDriver:PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    def press(self, key: str) -> None:
        self.perform("key", [{"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")])

    def type(self, text: str) -> None:
        for letter in text:
            self.press(letter)

    def point(self, x: int, y: int, release_x: int | None) -> None:
        actions: list[dict[str, Any]] = [{"type": "pointerMove", "x": x, "y": y}]
        if release_x is not None:
            actions += [{"type": "pointerDown", "button": 0}, {**actions[0], "x": release_x}, {"type": "pointerUp", "button": 0}]
        self.perform("pointer", actions)

    def resize(self, width: int, height: int) -> None:
        more_width, more_height = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.call("WebDriver:SetWindowRect", width=width + more_width, height=height + more_height)

    def set_scheme(self, scheme: str) -> None:
        script = f"Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', {int(scheme == 'light')});"
        self.call("Marionette:SetContext", value="chrome")
        self.call("WebDriver:ExecuteScript", script=script, args=[])
        self.call("Marionette:SetContext", value="content")

    def screenshot(self) -> Any:
        return self.call("WebDriver:TakeScreenshot", full=False)
