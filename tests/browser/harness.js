// Starts `evenboard serve` and Chromium, and works the page as a person would.
//
// EVENBOARD names the binary, CHROMIUM the browser, and SCREENSHOTS a folder for pictures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const BINARY =
  process.env.EVENBOARD ?? fileURLToPath(new URL("../../target/debug/evenboard", import.meta.url));
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  return (
    process.env.CHROMIUM ??
    onPath.find(existsSync) ??
    assert.fail("Install the package chromium, or set CHROMIUM.")
  );
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** A test with a server and a page of its own. It fails if the page throws or reaches for another site. */
export function pageTest(name, { serve = [], device = {} }, body) {
  test(name, { timeout: 300_000 }, async (t) => {
    const server = spawn(BINARY, ["serve", "--port", "0", "--seed", "1", ...serve], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    t.after(() => server.kill());
    const [line] = await once(createInterface(server.stdout), "line");
    const url = line.match(/http\S+/)[0];
    const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, ...device });
    t.after(() => context.close());
    const [page, faults] = [await context.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    );
    await page.addInitScript(
      () => localStorage.getItem("evenboard-pace") ?? localStorage.setItem("evenboard-pace", "0"),
    );
    await page.goto(url);
    const table = new Table(page, server, Boolean(device.hasTouch));
    await table.settle();
    await body(table, t);
    assert.deepEqual(faults, []);
  });
}

class Table {
  constructor(page, server, hasTouch) {
    Object.assign(this, { page, server, hasTouch });
  }

  /** Waits until the page has nothing left to do but wait for a person. */
  settle() {
    const isIdle = () => !document.querySelector('[aria-busy="true"]');
    return this.page.waitForFunction(isIdle, null, { polling: 5, timeout: 120_000 });
  }

  /** Clicks or taps the middle of an element, so whatever lies on top there gets the click. */
  async press(selector) {
    const point = await this.page.$eval(selector, (element) => {
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    });
    await (this.hasTouch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
    await this.settle();
  }

  async button(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.settle();
  }

  square(name) {
    return this.press(`[data-square="${name}"]`);
  }

  async move(from, to) {
    if (!(await this.squares(".selected")).includes(from)) await this.square(from);
    await this.square(to);
  }

  /** The names of the squares that match a selector, sorted. */
  squares(selector) {
    return this.page.$$eval(`#board .square${selector}`, (squares) =>
      squares.map((square) => square.dataset.square).sort(),
    );
  }

  /** What a screen reader says of a square. */
  describe(name) {
    return this.page.getAttribute(`[data-square="${name}"]`, "aria-label");
  }

  text(selector) {
    return this.page.innerText(selector);
  }

  /** The actions in the move list. */
  steps() {
    return this.page.$$eval("[data-step]", (steps) => steps.map((step) => step.dataset.step));
  }

  async newGame({ game, people = "White", opponent, level, options = {} }) {
    const { page } = this;
    if (!(await page.isVisible("#setup"))) await this.button("New game");
    if (game) await page.getByRole("radio", { name: game }).check();
    await page.getByRole("radio", { name: people, exact: true }).check();
    if (Object.keys(options).length > 0 && !(await page.isVisible("#options")))
      await page.click("#rule-options summary");
    for (const [name, value] of Object.entries(options)) {
      const field = page.locator(`#options [name="${name}"]`);
      if (typeof value === "boolean") await field.setChecked(value);
      else if (await field.evaluate((element) => element.tagName === "SELECT"))
        await field.selectOption(value);
      else await field.fill(String(value));
    }
    await this.settle();
    for (const seat of await page.locator(".seat:visible").all()) {
      if (opponent) await seat.locator("select").selectOption(opponent);
      if (level) await seat.getByRole("radio", { name: level }).check();
    }
    await this.button("Play");
  }

  async paste(position) {
    await this.press("#show-position");
    await this.page.fill("#position-text", position);
    await this.press("#set-position");
    await this.page.waitForFunction(
      () =>
        !document.querySelector("#position[open]") || document.querySelector("#position-problem").textContent,
    );
    await this.settle();
  }

  async position() {
    await this.press("#show-position");
    const position = await this.page.inputValue("#position-text");
    await this.page.keyboard.press("Escape");
    return position;
  }

  async screenshot(name) {
    if (process.env.SCREENSHOTS)
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}
