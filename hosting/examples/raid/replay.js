"use strict";

const byId = (id) => document.getElementById(id);
const { units, boss, healer, frames, story, switches, bursts } = JSON.parse(byId("data").textContent);
const duration = frames.at(-1).time;
const tick = frames[1].time;

const RAID_COLOURS = ["#e0a96d", "#f58cba", "#7fe0a0", "#5cc2f2", "#f2e86d", "#a99cf5"];
const colour = (unit) => (units[unit].isMonster ? "#ff6257" : RAID_COLOURS[unit]);
const seconds = (time) => `${time.toFixed(1)} s`;

// All text goes in through `textContent`, so a name is never read as markup.
function append(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The map

const map = byId("map");
const PIXELS_PER_METRE = 17.5;
const place = ({ x, y }) => [380 + x * PIXELS_PER_METRE, 228 - y * PIXELS_PER_METRE];
const bodyRadius = (unit) => units[unit].radius * PIXELS_PER_METRE;
const along = ([x, y], angle, length) => [x + Math.cos(angle) * length, y - Math.sin(angle) * length];

function drawMap(index) {
  const { time, poses } = frames[index];
  map.replaceChildren();
  for (let metres = -20; metres <= 20; metres += 5) {
    const [x, y] = place({ x: metres, y: metres });
    append(map, "path", { d: `M${x},0 V450 M0,${y} H760`, stroke: "#222a38" });
  }
  const present = [...poses.keys()].filter((unit) => poses[unit]);
  const living = present.filter((unit) => poses[unit].health > 0);
  for (const unit of present) if (!living.includes(unit)) drawCorpse(unit, poses[unit]);
  for (const unit of living) if (units[unit].weapon) drawReach(unit, poses[unit]);
  for (const burst of bursts) drawBurst(burst, time - burst.time, poses[burst.unit]);
  const heal = frames.slice(Math.max(0, index - 5), index + 1).findLast((it) => it.healed !== null);
  if (heal && heal.healed !== healer) drawArrow(poses, healer, heal.healed, "5 5");
  for (const unit of living) if (poses[unit].target !== null) drawArrow(poses, unit, poses[unit].target);
  for (const unit of living) drawBody(unit, poses[unit]);
  for (const unit of living) drawLabel(unit, poses[unit]);
}

function drawReach(unit, pose) {
  const { range, minRange, cone } = units[unit].weapon;
  const [centre, outer, inner] = [place(pose), range * PIXELS_PER_METRE, minRange * PIXELS_PER_METRE];
  if (cone >= 360) {
    const dotted = { fill: "none", stroke: colour(unit), "stroke-dasharray": "2 5", opacity: 0.6 };
    append(map, "circle", { cx: centre[0], cy: centre[1], r: outer, ...dotted });
    return;
  }
  const [from, to] = [-1, 1].map((side) => pose.angle + (side * cone * Math.PI) / 360);
  const wide = Number(cone > 180);
  const d = `M${along(centre, from, outer)} A${outer},${outer} 0 ${wide} 0 ${along(centre, to, outer)}
    L${along(centre, to, inner)} A${inner},${inner} 0 ${wide} 1 ${along(centre, from, inner)} Z`;
  append(map, "path", { d, fill: colour(unit), "fill-opacity": 0.08, stroke: colour(unit), "stroke-opacity": 0.3 });
}

function drawBurst({ unit, radius }, age, pose) {
  if (age < 0 || age > 1) return;
  const [cx, cy] = place(pose);
  const paint = { fill: colour(unit), "fill-opacity": 0.2, stroke: colour(unit), opacity: 1 - age };
  append(map, "circle", { cx, cy, r: radius * PIXELS_PER_METRE, ...paint });
}

function drawArrow(poses, unit, target, dashes = "none") {
  // A slight turn keeps two units that target each other from sharing one line.
  const angle = Math.atan2(poses[target].y - poses[unit].y, poses[target].x - poses[unit].x);
  const aside = (point) => along(point, angle + Math.PI / 2, 4);
  const tail = aside(place(poses[unit]));
  const tip = aside(along(place(poses[target]), angle, -bodyRadius(target) - 2));
  const width = unit === boss ? 3 : 1.5;
  const barbs = [-0.45, 0.45].map((turn) => along(tip, angle + turn, -5 - 2 * width));
  const line = { stroke: colour(unit), "stroke-width": width, "stroke-dasharray": dashes };
  append(map, "path", { d: `M${tail} L${along(tip, angle, -6)}`, ...line });
  append(map, "polygon", { points: [tip, ...barbs].join(" "), fill: colour(unit) });
}

function drawBody(unit, pose) {
  const [[cx, cy], r] = [place(pose), bodyRadius(unit)];
  const body = append(map, "circle", { cx, cy, r, fill: "#10141b", stroke: colour(unit), "stroke-width": 2 });
  append(body, "title", {}, `${units[unit].name}, ${units[unit].role}: ${pose.health} health`);
  // The disc's area is the health that is left.
  const left = (r - 3) * Math.sqrt(pose.health / units[unit].health);
  append(map, "circle", { cx, cy, r: left, fill: colour(unit), "pointer-events": "none" });
}

function drawLabel(unit, pose) {
  const [x, y] = place(pose);
  const beside = units[unit].isMonster ? -bodyRadius(unit) - 5 : bodyRadius(unit) + 14;
  const offset = unit === boss ? 4 : beside;
  append(map, "text", { x, y: y + offset, "text-anchor": "middle" }, units[unit].name);
}

function drawCorpse(unit, pose) {
  const [x, y] = place(pose);
  append(map, "path", { d: `M${x - 6},${y - 6} l12,12 m0,-12 l-12,12`, stroke: colour(unit), "stroke-width": 2.5, opacity: 0.55 });
  if (unit === boss || !units[unit].isMonster) {
    append(map, "text", { x, y: y + 22, "text-anchor": "middle", class: "faint" }, units[unit].name);
  }
}

// The chart

const chart = byId("chart");
const PLOT = { left: 42, right: 700, top: 42, bottom: 198 };
const threatIn = (frame, unit) => frame.meter.find((line) => line.unit === unit)?.threat;
const peak = Math.max(...frames.map((frame) => frame.meter[0]?.threat ?? 0));
const chartX = (time) => PLOT.left + (time / duration) * (PLOT.right - PLOT.left);
const chartY = (threat) => PLOT.bottom - (threat / peak) * (PLOT.bottom - PLOT.top);
const frameAt = (time) => Math.round(time / tick);

function drawAxes() {
  for (let threat = 0; threat <= peak; threat += 2000) {
    const y = chartY(threat);
    append(chart, "path", { d: `M${PLOT.left},${y} H${PLOT.right}`, stroke: "#2b3444" });
    append(chart, "text", { x: PLOT.left - 6, y: y + 4, "text-anchor": "end", class: "faint" }, threat);
  }
  for (let time = 0; time <= duration; time += 5) {
    append(chart, "text", { x: chartX(time), y: 215, "text-anchor": "middle", class: "faint" }, `${time} s`);
  }
}

function drawThreat(unit) {
  const listed = frames.filter((frame) => threatIn(frame, unit) !== undefined);
  if (!listed.length) return [];
  const point = (frame) => [chartX(frame.time), chartY(threatIn(frame, unit))];
  const held = (frame) => frame?.poses[boss].target === unit;
  const thick = listed.map((it, at) => (held(it) ? (held(listed[at - 1]) ? "L" : "M") + point(it) : ""));
  const paint = { fill: "none", stroke: colour(unit), "stroke-linejoin": "round" };
  append(chart, "polyline", { points: listed.map(point).join(" "), "stroke-width": 1.2, ...paint });
  append(chart, "path", { d: thick.join(""), "stroke-width": 3.5, ...paint });
  const [x, y] = point(listed.at(-1));
  return [{ unit, x, y }];
}

function labelLineEnds(ends) {
  let above = -Infinity;
  for (const { unit, x, y } of ends.sort((a, b) => a.y - b.y)) {
    above = Math.max(y + 4, above + 13);
    append(chart, "text", { x: x + 6, y: above, style: `fill: ${colour(unit)}` }, units[unit].name);
  }
}

function drawSwitch({ time, unit, cause }, number) {
  const [x, y] = [chartX(time), chartY(threatIn(frames[frameAt(time)], unit))];
  // Labels point away from a close neighbour.
  const crowded = chartX(switches[number + 1]?.time ?? Infinity) - x < 110;
  const label = { x: x + (crowded ? -5 : 5), "text-anchor": crowded ? "end" : "start" };
  append(chart, "path", { d: `M${x},2 V${PLOT.bottom}`, stroke: colour(unit), "stroke-dasharray": "3 3", opacity: 0.6 });
  append(chart, "circle", { cx: x, cy: y, r: 5, fill: "#191f2a", stroke: colour(unit), "stroke-width": 2 });
  append(chart, "text", { ...label, y: 12, style: `fill: ${colour(unit)}` }, `→ ${units[unit].name}`);
  append(chart, "text", { ...label, y: 27, class: "faint" }, cause);
}

// The meter and the timeline

function drawMeter({ meter, poses }) {
  byId("meter").replaceChildren();
  if (!meter.length) append(byId("meter"), "p", {}, "The table is empty.");
  for (const { unit, threat, share } of meter) {
    const row = append(byId("meter"), "div");
    append(row, "span", {}, units[unit].name + (poses[boss].target === unit ? " ←" : ""));
    append(row, "i", { style: `width: ${(100 * threat) / meter[0].threat}%; background: ${colour(unit)}` });
    append(row, "span", {}, threat);
    append(row, "span", {}, share === null ? "" : `${Math.round(share * 100)}%`);
  }
}

function addStoryLine({ time, text, isSwitch }) {
  const item = append(byId("story"), "li");
  const button = append(item, "button");
  append(button, "time", {}, seconds(time));
  append(button, "span", { class: isSwitch ? "switch" : "" }, (isSwitch ? "→ " : "") + text);
  button.onclick = () => show(frameAt(time));
  return item;
}

// The controls

const slider = byId("slider");
let timer = null;

function show(index) {
  const frame = frames[index];
  slider.value = index;
  slider.ariaValueText = byId("clock").textContent = seconds(frame.time);
  cursor.setAttribute("d", `M${chartX(frame.time)},${PLOT.top} V${PLOT.bottom}`);
  drawMap(index);
  drawMeter(frame);
  const latest = story.findLast((line) => line.time <= frame.time)?.time;
  story.forEach(({ time }, at) => {
    storyItems[at].className = time > frame.time ? "later" : time === latest ? "current" : "";
  });
}

function setPlaying(playing) {
  clearInterval(timer);
  const atEnd = () => slider.value === slider.max;
  if (playing && atEnd()) show(0);
  const step = () => (atEnd() ? setPlaying(false) : show(slider.valueAsNumber + 1));
  timer = playing ? setInterval(step, tick * 1000) : null;
  byId("play").textContent = playing ? "Pause" : "Play";
}

drawAxes();
labelLineEnds(units.flatMap((_, unit) => drawThreat(unit)));
switches.forEach(drawSwitch);
const cursor = append(chart, "path", { stroke: "#e6eaf0", "stroke-width": 1.5 });
const storyItems = story.map(addStoryLine);

slider.max = frames.length - 1;
slider.oninput = () => show(slider.valueAsNumber);
byId("play").onclick = () => setPlaying(timer === null);
chart.onclick = ({ clientX, clientY }) => {
  const { x } = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM().inverse());
  const share = (x - PLOT.left) / (PLOT.right - PLOT.left);
  show(frameAt(Math.min(Math.max(share, 0), 1) * duration));
};
show(0);
