"""How long the board takes to redraw after a move, and how large its page is."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright
from timing import made_up, print_machine, print_table

import fourcell as fc

# From a frame's start, through the move, its style, layout and paint, to the next task.
MOVES = """async () => {
    const slider = document.querySelector(".fc-slider [type=range]"), times = [];
    for (let move = 0; move < 200; move++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now(), share = ((move * 37) % 100) / 100;
        slider.value = +slider.min + share * (slider.max - slider.min);
        slider.dispatchEvent(new Event("input"));
        await new Promise((done) => setTimeout(done));
        times.push(performance.now() - start);
    }
    return times;
}"""


def measure(browser: Browser, path: Path, rows: int) -> list[str]:
    truth, score = made_up(rows, 0.3)
    fc.report(truth=truth, score=score, html=path, include_rows=True)
    page = browser.new_page(viewport={"width": 1280, "height": 1600})
    page.goto(path.as_uri())
    median, slow = np.percentile(page.evaluate(MOVES), [50, 95])
    return [
        f"{rows:,}",
        f"{path.stat().st_size / 1000:.0f} kB",
        f"{median:.1f} ms",
        f"{slow:.1f} ms",
    ]


if __name__ == "__main__":
    print_machine("playwright")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium"))
        )
        print_table(
            ["Rows", "Page", "A move, median", "95th percentile"],
            (measure(chromium, Path(folder, "board.html"), rows) for rows in (1000, 5000, 10**7)),
        )
