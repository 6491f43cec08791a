"""Serves web/dist from a folder below a site's root, and drives it in Chromium as a person would."""

import functools
import http.server
import json
import shutil
import threading
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

WEB = Path(__file__).parent.parent
# Drawing in software is slow.
PATIENCE_MS = 180_000
DESKTOP = {"viewport": {"width": 1280, "height": 720}}


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@functools.cache
def address():
    handler = functools.partial(QuietHandler, directory=WEB)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/dist/"


@functools.cache
def chromium():
    return sync_playwright().start().chromium


@functools.cache
def browser(density):
    # An emulated density alone leaves out the canvas's true size in pixels.
    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", f"--force-device-scale-factor={density}"]
    return chromium().launch(executable_path=shutil.which("chromium"), args=flags)


class Player:
    """One tab. Places are in the points of a 1280 by 720 window."""

    def __init__(self, context):
        self.context = context
        self.errors = []
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", self.note_request)

    @classmethod
    def in_new_profile(cls, **options):
        permissions = ["clipboard-read", "clipboard-write"]
        density = options.get("device_scale_factor", 1)
        return cls(browser(density).new_context(permissions=permissions, **(DESKTOP | options)))

    def note_request(self, request):
        if not request.url.startswith((address(), "blob:")):
            self.errors.append(f"a request to {request.url}")

    def open(self, fragment=""):
        self.page.goto("about:blank")
        self.page.goto(address() + fragment)
        self.page.wait_for_selector("#loaded", state="hidden")
        self.think()
        return self

    def think(self, seconds=0.6):
        """Waits for what shows to be drawn, however slow that is, and then looks at it for so long."""
        self.page.evaluate("async () => { for (const _ of Array(6)) await new Promise(requestAnimationFrame) }")
        self.page.wait_for_timeout(seconds * 1000)

    def click(self, x, y):
        self.page.mouse.move(x, y)
        self.think(0.4)
        self.page.mouse.click(x, y, delay=80)
        self.think()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key, delay=60)
            self.think()

    def paste(self, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.down("Control")
        self.think(0.2)
        self.press("v")
        self.page.keyboard.up("Control")
        self.think(0.2)

    def confirm_download(self):
        """Takes the name that the game suggests, and returns the file."""
        with self.page.expect_download() as download:
            self.press("Enter")
        return Path(download.value.path()).read_bytes()

    def stored(self, name):
        text = self.page.evaluate("(name) => localStorage.getItem('dwemthy/' + name)", name)
        return text and json.loads(text)

    def wait_until(self, is_so):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not is_so():
            if time.monotonic() > deadline:
                raise TimeoutError("the page never got there")
            self.think()

    def checksum_of(self, line):
        return self.page.evaluate("async (line) => (await import('./dwemthy.js')).checksum_of(line)", line)

    def failure(self):
        return self.page.inner_text("#curtain") if self.page.is_visible("#curtain") else None
