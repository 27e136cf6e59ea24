// Opens the workshop in a folder of its own, and works it as an inventor would.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { FOLDER, Table, browser, startServer } from "./harness.js";

/** A test with a workshop of its own, on `rules` as game.toml if they are given. It fails if the page throws. */
export function workshopTest(name, { rules, words = [], device = {} }, body) {
  test(name, { timeout: 900_000 }, async (t) => {
    const folder = mkdtempSync(join(FOLDER, "workshop-"));
    if (rules) writeFileSync(join(folder, "game.toml"), rules);
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...device });
    t.after(() => context.close());
    context.setDefaultTimeout(120_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
    const shop = new Shop(await context.newPage(), folder);
    await shop.start(t, [rules ? join(folder, "game.toml") : folder, "--no-browser", ...words]);
    await shop.open();
    await body(shop, t);
    assert.deepEqual(faults, []);
  });
}

export class Shop extends Table {
  constructor(page, folder, server) {
    super(page, server);
    this.folder = folder;
  }

  /** A second start is on the port of the first. */
  async start(t, words = this.words) {
    this.words = words;
    this.server = await startServer(t, words, this.server && new URL(this.server.url).port, "workshop");
  }

  async kill() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  async open() {
    await this.page.goto(this.server.url);
    await this.settle();
  }

  async secondTab() {
    const other = new Shop(await this.page.context().newPage(), this.folder, this.server);
    await other.open();
    return other;
  }

  tab(name) {
    return this.page.locator("#tabs").getByRole("link", { name }).click();
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Waits until an element has some text. */
  sees(selector, text) {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  async typeAtEnd(text) {
    await this.page.focus(".cm-content");
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  async saved(name = "game.toml") {
    await this.sees("#saved", "Saved in");
    return readFileSync(join(this.folder, name), "utf8");
  }
}
