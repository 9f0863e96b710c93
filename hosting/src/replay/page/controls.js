// What the viewer can do, and the first drawing.

const slider = byId("slider");
// While it plays: when that began on the wall's clock, and at what time of the recording.
let playing = null;

function show(frame) {
  if (frame !== view.line?.frame) view.line = null;
  view.frame = slider.value = frame;
  slider.ariaValueText = byId("clock").textContent = seconds(times[frame] ?? 0);
  drawMap();
  drawDetails();
  drawMeter();
  drawTimeline();
}

function choose(entity, line = null) {
  view.line = line;
  if (entity !== view.chosen) byId("outgoing").checked = !hasTable(entity);
  view.chosen = entity;
  const body = read(entity, "body");
  if (body && body.zone !== view.zone) showZone(body.zone);
  if (body && !isInView(onScreen(read(entity, "position")))) Object.assign(camera, onGround(read(entity, "position")));
  ledger = readLedger(entity, !byId("outgoing").checked);
  drawChart();
  gatherLines();
  show(view.frame);
}

// Goes to a line of the timeline, in time and on the map.
function showLine(line) {
  const { subject, object = null } = line.moment;
  setPlaying(false);
  [view.frame, view.line] = [line.frame, line];
  // A list of one entity's lines should not turn into another's under the pointer.
  if (subject !== null && !byId("only").checked) choose(subject, line);
  const zone = readLast(subject, "body", Boolean)?.zone ?? view.zone;
  if (zone !== view.zone) showZone(zone);
  const surroundings = (entity) => ({
    centre: lastPlaceOf(entity),
    radius: Math.max(read(entity, "weapons")?.[0]?.range ?? 0, 5 * (read(entity, "body")?.radius ?? 0), 5),
  });
  lookAt([surroundings(subject), surroundings(object), leashOf(subject)].filter((circle) => circle?.centre));
  show(line.frame);
}

function showZone(zone) {
  view.zone = byId("zone").value = zone;
  fitMap();
}

function setPlaying(wanted) {
  if (wanted && view.frame === times.length - 1) show(0);
  const run = wanted && times.length > 1 ? { began: performance.now(), from: times[view.frame] } : null;
  playing = run;
  byId("play").textContent = playing ? "Pause" : "Play";
  const step = () => {
    if (playing !== run) return;
    // Going by the clock skips frames where drawing is slow.
    const now = run.from + (performance.now() - run.began) / 1000;
    const frame = countWhile(times, (time) => time <= now) - 1;
    if (frame !== view.frame) show(frame);
    if (frame === times.length - 1) setPlaying(false);
    else requestAnimationFrame(step);
  };
  if (run) requestAnimationFrame(step);
}

function seek(frame) {
  setPlaying(false);
  show(frame);
}

// The page opens on whoever has the most threat on it, which in a boss fight is the boss.
function mostThreatened() {
  let most = { entity: null, threat: -Infinity };
  entities.forEach(({ threat }, entity) => {
    for (const [top] of threat.values) if (top?.threat > most.threat) most = { entity, threat: top.threat };
  });
  return most.entity;
}

slider.max = Math.max(times.length - 1, 0);
slider.oninput = () => seek(slider.valueAsNumber);
byId("play").onclick = () => setPlaying(!playing);
// A playing timeline scrolls, and would take the line from under a press.
timeline.onpointerdown = () => setPlaying(false);
byId("meter").onpointerdown = () => (isMeterPressed = true);
window.onpointerup = window.onpointercancel = () => {
  isMeterPressed = false;
  // The click comes first.
  setTimeout(drawMeter);
};
byId("only").onchange = byId("outgoing").onchange = () => choose(view.chosen);
byId("fit").onclick = byId("zone").onchange = () => {
  showZone(Number(byId("zone").value));
  show(view.frame);
};
// Typing chooses the best match, and Enter the next one.
function find(wantsNext) {
  const wanted = byId("find").value.trim().toLowerCase();
  const isExact = (entity) => names[entity].toLowerCase() === wanted;
  const matches = [...names.keys()].filter((entity) => names[entity].toLowerCase().includes(wanted));
  matches.sort((one, other) => isExact(other) - isExact(one));
  const place = wantsNext ? (matches.indexOf(view.chosen) + 1) % matches.length : 0;
  byId("found").textContent = !wanted ? "" : matches.length ? `${place + 1} of ${matches.length}` : "No match";
  if (wanted) choose(matches[place] ?? null);
}
byId("find").oninput = () => find(false);
byId("find").onkeydown = ({ key }) => {
  if (key === "Enter") find(true);
};
chart.onclick = ({ clientX }) => {
  if (!plot) return;
  const share = (clientX - chart.getBoundingClientRect().left - plot.left) / (plot.right - plot.left);
  seek(frameAt(times[0] + share * plot.duration));
};

// A press that hardly moves is a click. Any other drags the map, and two fingers also zoom it.
const pointers = new Map();
let isDrag = false;
const pointerOf = ({ offsetX, offsetY }) => ({ x: offsetX, y: offsetY });
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
map.onpointerdown = (event) => {
  isDrag = pointers.size > 0;
  pointers.set(event.pointerId, pointerOf(event));
  map.setPointerCapture(event.pointerId);
};
map.onpointermove = (event) => {
  const [before, now] = [pointers.get(event.pointerId), pointerOf(event)];
  if (!before) {
    map.title = names[entityNear(now)] ?? "";
    return;
  }
  isDrag ||= distance(before, now) > 4;
  if (!isDrag) return;
  pointers.set(event.pointerId, now);
  const other = [...pointers.values()].find((pointer) => pointer !== now);
  if (other) zoomMap(Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1), other);
  else panMap(now.x - before.x, now.y - before.y);
  drawMap();
};
map.onpointerup = (event) => {
  const entity = pointers.has(event.pointerId) && !isDrag ? entityNear(pointerOf(event)) : null;
  if (entity !== null) choose(entity);
};
map.onlostpointercapture = ({ pointerId }) => pointers.delete(pointerId);
const MAP_KEYS = {
  "+": () => zoomMap(1.5),
  "-": () => zoomMap(1 / 1.5),
  ArrowLeft: () => panMap(60, 0),
  ArrowRight: () => panMap(-60, 0),
  ArrowUp: () => panMap(0, 60),
  ArrowDown: () => panMap(0, -60),
};
function pressMapKey(key) {
  MAP_KEYS[key]();
  drawMap();
}
map.onkeydown = (event) => {
  // With Ctrl, these keys zoom the browser.
  if (!MAP_KEYS[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  pressMapKey(event.key);
};
byId("zoom-in").onclick = () => pressMapKey("+");
byId("zoom-out").onclick = () => pressMapKey("-");
map.onwheel = (event) => {
  event.preventDefault();
  zoomMap(Math.exp(-clamp(event.deltaY, -300, 300) / 400), pointerOf(event));
  drawMap();
};
window.onresize = () => {
  drawChart();
  show(view.frame);
};

document.title = byId("title").textContent = title;
if (Math.max(meleeMargin, rangedMargin) > 1) {
  byId("margins").textContent = `Pulling takes ${percent(meleeMargin)} in melee, ${percent(rangedMargin)} at range.`;
}
byId("watch-key").hidden = !entities.some(({ watch }) => watch.values.some(Boolean));
const zones = [...new Set(entities.flatMap(({ body }) => body.values.filter(Boolean).map(({ zone }) => zone)))];
for (const zone of zones.sort((one, other) => one - other)) append(byId("zone"), "option", { value: zone }, `Zone ${zone}`);
byId("zone").hidden = zones.length < 2;
showZone(zones[0] ?? 0);
// Choosing needs the size of the map, which drawing takes.
drawMap();
choose(mostThreatened());
