// Uses each replay page in headless Chromium as a person would. `.ci/replay` writes the pages and runs this.
// Usage: node replay-in-browser.cjs CHROMIUM FOLDER. It leaves a screenshot beside each page.

const assert = require("node:assert/strict");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [executablePath, folder] = process.argv.slice(2);
const HOSTILE = "</script><b>";

const scenes = {
  async raid({ page, seek, click, expect }) {
    await seek(14.8);
    await click("Priest");
    await expect("#chart-title", "Threat from Priest");
    await expect("#meter", "→ Whelp 1");
    await click("Dragon");
    await expect("#meter button:first-child", "→ Paladin2240100%");
    await expect("#chart", "132% of Paladin's threat");
    await expect("#timeline .current", "Whelp 1, with 2 more, turns to Priest");

    await page.getByText("Paladin taunts Dragon").click();
    await expect("#clock", "9.0 s");
    await page.click("#play");
    await page.locator("#clock", { hasNotText: "9.0 s" }).waitFor();
    await seek(14.8);
    await expect("#play", "Play");
    await click("Dragon");
  },

  async zone({ page, seek, click, expect }) {
    await seek(36);
    await click("a grey wolf");
    await expect("#details", "fighting");
    await expect("#meter", "→ the priest");
    await expect("#timeline", "a bandit notices the tank");
    await page.check("#only");
    assert.doesNotMatch(await page.textContent("#timeline"), /bandit/);
    await page.uncheck("#only");
    await click("the priest");
    await page.check("#outgoing");
    await expect("#meter", "→ a black wolf");
    await click("a grey wolf");
    assert.ok((await pixelsOf(page, [0xff, 0x9f, 0x43])) > 100, "the leash is drawn");
  },

  async skirmish({ page, seek, click, expect }) {
    await seek(16);
    const name = await page.evaluate(() => names[[...figures.keys()].find((entity) => threatTarget(entity) !== undefined)]);
    await click(name);
    await expect("#chart-title", `Threat on ${name}`);
    await expect("#meter", "→ ");
    await expect("#timeline", "aims at");
  },

  async hostile({ page, seek, click, expect }) {
    await seek(2);
    await click(HOSTILE);
    await expect("#chart-title", HOSTILE);
    await click("Wolf");
    for (const selector of ["#title", "#details", "#chart", "#meter", "#timeline"]) await expect(selector, HOSTILE);
    await expect("#timeline", "<img src=x");
    assert.equal(await page.locator("b, img").count(), 0);
  },

  async sideways({ placeOf }) {
    // With x up, y runs to the right and z up the map.
    const [origin, right, above] = [await placeOf("origin"), await placeOf("along y"), await placeOf("along z")];
    assert.ok(right.x > origin.x + 100 && right.y === origin.y);
    assert.ok(above.y < origin.y - 100 && above.x === origin.x);
  },

  async crowd({ page, seek, click, placeOf, expect }) {
    await seek(1.5);
    // With y up, x runs to the right and z down the map.
    const [corner, east, south] = [await placeOf("unit 0"), await placeOf("unit 99"), await placeOf("unit 3900")];
    assert.ok(east.x > corner.x + 300 && south.y > corner.y + 100);
    await expect("#timeline", "starts to fight");

    await page.fill("#find", "unit 9000");
    assert.equal(await page.inputValue("#zone"), "5");
    await page.selectOption("#zone", "0");
    await click("unit 1941");
    await expect("#meter", "→ unit 4020");
    await page.screenshot({ path: join(folder, "crowd-whole.png") });

    const before = await placeOf("unit 1942");
    for (let notch = 0; notch < 3; notch++) await page.mouse.wheel(0, -300);
    await page.mouse.down();
    await page.mouse.move(before.x + 50, before.y, { steps: 2 });
    await page.mouse.up();
    assert.ok((await placeOf("unit 1942")).x > before.x + 60, "the map zooms and pans");
    await expect("#details", "unit 1941");
  },

  corners: ({ click }) => click("4"),
  extreme: ({ expect }) => expect("#meter", "3.4e+38"),

  async empty({ page, expect }) {
    for (const selector of ["#play", "#fit", "#map", "#chart", "#only"]) await page.click(selector);
    await expect("#details", "Nothing was recorded.");
  },
};

function pixelsOf(page, colour) {
  return page.evaluate((wanted) => {
    const { data } = pen.getImageData(0, 0, map.width, map.height);
    const matches = (start) => wanted.every((channel, index) => Math.abs(data[start + index] - channel) < 12);
    return data.filter((_, start) => start % 4 === 0 && matches(start)).length;
  }, colour);
}

function actionsOn(page) {
  const expect = async (selector, text) => {
    const found = (await page.locator(selector).allTextContents()).join("\n");
    assert.ok(found.includes(text), `${selector} should have "${text}", and has "${found}"`);
  };
  const placeOf = (name) => page.evaluate((wanted) => figures.get(names.indexOf(wanted)).at, name).then(onPage);
  const onPage = async ({ x, y }) => {
    const box = await page.locator("#map").boundingBox();
    return { x: box.x + x, y: box.y + y };
  };
  const click = async (name) => {
    const { x, y } = await placeOf(name);
    await page.mouse.click(x, y);
    assert.equal((await page.textContent("#details")).split(" · ")[0], name);
  };
  const seek = async (time) => {
    const frame = await page.evaluate((wanted) => frameAt(wanted - 0.04), time);
    await page.locator("#slider").fill(String(frame));
    await expect("#clock", `${time.toFixed(1)} s`);
  };
  return { page, expect, placeOf, click, seek };
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  for (const [name, play] of Object.entries(scenes)) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
    const [address, faults] = [pathToFileURL(join(folder, `${name}.html`)).href, []];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url() !== address && faults.push(`it loads ${request.url()}`));
    page.on("dialog", (dialog) => faults.push("it opens a dialog") && dialog.dismiss());
    await page.goto(address);
    await play(actionsOn(page)).catch((error) => faults.push(error.stack));
    await page.screenshot({ path: join(folder, `${name}.png`) });
    await page.close();
    console.log(`${name}: ${faults.join("\n") || "ok"}`);
    if (faults.length) process.exitCode = 1;
  }
  await browser.close();
}

main();
