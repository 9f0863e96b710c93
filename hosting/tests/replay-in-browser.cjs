// Uses each replay page in headless Chromium as a person would. `.ci/replay` writes the pages and runs this.
// Usage: node replay-in-browser.cjs CHROMIUM FOLDER. It leaves a screenshot beside each page.

const assert = require("node:assert/strict");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [executablePath, folder] = process.argv.slice(2);
const HOSTILE = "</script><b>";

// How long a finger or a mouse button stays down, in milliseconds. A playing page redraws several times in it.
const PRESS = { delay: 150 };
const [LEASH, STATUS, CAST] = [[0xff, 0x9f, 0x43], [0xc7, 0x92, 0xff], [0x4d, 0xe3, 0xff]];

// A scene's name starts with that of its page.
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

  async "raid, a click during play"({ page, seek, expect }) {
    await seek(10);
    await page.click("#play");
    await page.locator("#meter button", { hasText: "Priest" }).click(PRESS);
    await expect("#chart-title", "Threat from Priest");
    await expect("#play", "Pause");
    await page.getByText("Paladin taunts Dragon").click(PRESS);
    await expect("#clock", "9.0 s");
  },

  async "raid, the keyboard"({ page, seek, expect }) {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    await page.locator("#timeline button", { hasText: "Whelp 1, with 2 more, turns to Priest" }).focus();
    await page.keyboard.press("Enter", PRESS);
    await expect("#details", "Whelp 1");
    assert.match(await focused(), /^[\d.]+ s→ Whelp 1, with 2 more/);

    await page.fill("#find", "Dragon");
    await seek(10);
    await page.click("#play");
    await page.locator("#meter button", { hasText: "Priest" }).focus();
    await page.locator("#clock", { hasText: /^1[1-9]/ }).waitFor();
    await page.keyboard.press("Enter", PRESS);
    await expect("#chart-title", "Threat from Priest");

    const before = await page.evaluate(() => ({ ...camera }));
    await page.focus("#map");
    for (const key of ["+", "ArrowRight"]) await page.keyboard.press(key);
    const after = await page.evaluate(() => camera);
    assert.ok(after.scale > before.scale && after.x > before.x);
  },

  async casts({ page, seek, click, expect }) {
    await seek(0.5);
    await click("Hero");
    await expect("#details", "casts bolt, 0.5 s left");
    await expect("#details", "cast → Wolf");
    assert.ok((await pixelsOf(page, CAST)) > 50 && (await pixelsOf(page, STATUS)) === 0);
    await seek(2.2);
    await expect("#details", "stunned");
    assert.ok((await pixelsOf(page, CAST)) === 0 && (await pixelsOf(page, STATUS)) > 10);
    for (const line of ["Hero starts bolt on Wolf", "Hero is stunned", "Hero loses drain on Wolf: "]) await expect("#timeline", line);
    await seek(1.7);
    await expect("#details", "channels drain");
  },

  async "switches, a clicked line"({ page, seek, expect }) {
    await seek(1.1);
    await page.locator("#timeline button", { hasText: /^0\.8 s→ Wolf turns to/ }).click(PRESS);
    await expect("#notice", "By the next frame, at 1.1 s, Wolf had moved on to Raider");
    await page.locator("#timeline button", { hasText: /^1\.1 s→ Wolf turns to/ }).click(PRESS);
    assert.equal(await page.textContent("#notice"), "");

    await seek(99.6);
    await page.getByText("Wolf passes its leash").click(PRESS);
    // The leash is a circle of 30 around the origin. Its tether runs along x, so the top is the circle alone.
    const top = await page.evaluate(() => onScreen([0, 30, 0]));
    assert.ok((await pixelsOf(page, LEASH, { x: top.x - 20, y: top.y - 6, width: 40, height: 12 }, 90)) > 5, "the leash is drawn");
  },

  async "switches, a long recording"({ page, expect }) {
    await expect("#chart-key", "The highest 8 of 12");
    await assertNoOverprint(page);

    for (const button = page.locator("#timeline .more"); await button.count(); ) await button.first().click();
    assert.equal(await page.locator("#timeline .note").count(), 2000);
    assert.ok((await page.locator("#timeline li").count()) > 2989);

    await page.fill("#find", "raider 1");
    await page.keyboard.press("Enter");
    await expect("#found", "2 of 10");
    await page.fill("#find", "nobody");
    await expect("#found", "No match");
    await expect("#details", "Click an entity");
    await page.fill("#find", "wolf");
  },

  async "switches, a narrow window"({ page, expect }) {
    await page.setViewportSize({ width: 375, height: 700 });
    await page.click("#fit");
    const scale = () => page.evaluate(() => camera.scale);
    const farOut = await scale();
    await page.click("#zoom-in", PRESS);
    assert.ok((await scale()) > farOut);

    await page.locator("#timeline button", { hasText: "Wolf turns to" }).first().click(PRESS);
    assert.ok((await scale()) > 50 * farOut, "the view goes to the fight");
    await expect("#details", "threat → Raider");
    const isCutOff = ({ scrollWidth, clientWidth, scrollHeight, clientHeight }) => scrollWidth > clientWidth || scrollHeight > clientHeight;
    assert.ok(!(await page.locator("#details").evaluate(isCutOff)));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
    await assertNoOverprint(page);

    await page.locator("#map").scrollIntoViewIfNeeded();
    const [{ x, y }, touch, before] = [await page.locator("#map").boundingBox(), await page.context().newCDPSession(page), await scale()];
    const fingers = (apart) => [-apart, apart].map((offset, id) => ({ id, x: x + 160 + offset, y: y + 150 }));
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(20) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.ok((await scale()) > 2 * before, "two fingers zoom");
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
    assert.ok((await pixelsOf(page, LEASH)) > 100, "the leash is drawn");
  },

  async skirmish({ page, seek, click, expect }) {
    await seek(16);
    const name = await page.evaluate(() => names[[...figures.keys()].find((entity) => threatTarget(entity) !== undefined)]);
    await click(name);
    await expect("#chart-title", `Threat on ${name}`);
    await expect("#meter", "→ ");
    await expect("#timeline", "aims at");
    await assertNoOverprint(page);

    // This battle was rolled back on every frame, and whoever leaves its map has a line.
    const [gone, told] = await page.evaluate(() => [
      entities.filter(({ body }) => body.values[0].role !== "thing" && body.values.at(-1) === null).length,
      events.filter(({ verb, time }) => verb === "despawns" && time <= times.at(-1)).length,
    ]);
    assert.ok(gone > 0 && told === gone, `${told} lines for ${gone} deaths`);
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

function pixelsOf(page, colour, area = null, tolerance = 12) {
  const count = ({ colour, area, tolerance }) => {
    const { x, y, width, height } = area ?? { x: 0, y: 0, width: map.width, height: map.height };
    const { data } = pen.getImageData(x, y, width, height);
    const matches = (start) => colour.every((channel, index) => Math.abs(data[start + index] - channel) < tolerance);
    return data.filter((_, start) => start % 4 === 0 && matches(start)).length;
  };
  return page.evaluate(count, { colour, area, tolerance });
}

async function assertNoOverprint(page) {
  const boxOf = (label) => ({ text: label.textContent, ...label.getBoundingClientRect().toJSON() });
  const labels = await Promise.all((await page.locator("#chart text").all()).map((label) => label.evaluate(boxOf)));
  // A box has a few pixels to spare above and below its letters.
  const overlap = (one, other) => one.left < other.right && other.left < one.right && Math.abs(one.top - other.top) < 12;
  labels.forEach((one, index) => {
    for (const other of labels.slice(0, index)) assert.ok(!overlap(one, other), `"${one.text}" is over "${other.text}"`);
  });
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
    const [address, faults] = [pathToFileURL(join(folder, `${name.split(",")[0]}.html`)).href, []];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url() !== address && faults.push(`it loads ${request.url()}`));
    page.on("dialog", (dialog) => faults.push("it opens a dialog") && dialog.dismiss());
    await page.goto(address);
    await play(actionsOn(page)).catch((error) => faults.push(error.stack));
    await page.screenshot({ path: join(folder, `${name.replace(/\W+/g, "-")}.png`) });
    await page.close();
    console.log(`${name}: ${faults.join("\n") || "ok"}`);
    if (faults.length) process.exitCode = 1;
  }
  await browser.close();
}

main();
