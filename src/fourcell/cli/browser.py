import os
import sys
import webbrowser


def open_in_browser(address: str) -> bool:
    # Without a screen, `webbrowser` would start a text browser, which cannot run our pages.
    names = ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")
    has_screen = sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in names)
    return has_screen and webbrowser.open(address)
