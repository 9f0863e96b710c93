// What the viewer can do, and the first drawing.

const slider = byId("slider");
// While it plays: when that began on the wall's clock, and at what time of the recording.
let playing = null;

function show(frame) {
  view.frame = slider.value = frame;
  slider.ariaValueText = byId("clock").textContent = seconds(times[frame] ?? 0);
  drawMap();
  drawMeter();
  drawTimeline();
}

function choose(entity) {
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
timeline.addEventListener("click", () => setPlaying(false));
byId("only").onchange = byId("outgoing").onchange = () => choose(view.chosen);
byId("fit").onclick = byId("zone").onchange = () => {
  showZone(Number(byId("zone").value));
  drawMap();
};
byId("find").oninput = () => {
  const wanted = byId("find").value.toLowerCase();
  const lowered = names.map((name) => name.toLowerCase());
  const found = lowered.includes(wanted) ? lowered.indexOf(wanted) : lowered.findIndex((name) => name.includes(wanted));
  if (wanted && found >= 0) choose(found);
};
chart.onclick = ({ clientX }) => {
  if (!plot) return;
  const share = (clientX - chart.getBoundingClientRect().left - plot.left) / (plot.right - plot.left);
  seek(frameAt(times[0] + share * plot.duration));
};

// A press that hardly moves is a click, and any other drags the map.
let press = null;
const pointerOf = ({ offsetX, offsetY }) => ({ x: offsetX, y: offsetY });
map.onpointerdown = (event) => {
  press = { start: pointerOf(event), camera: { ...camera }, isDrag: false };
  map.setPointerCapture(event.pointerId);
};
map.onpointermove = (event) => {
  const { x, y } = pointerOf(event);
  if (!press) {
    map.title = names[entityNear({ x, y })] ?? "";
    return;
  }
  press.isDrag ||= Math.hypot(x - press.start.x, y - press.start.y) > 4;
  if (!press.isDrag) return;
  camera.x = press.camera.x - (x - press.start.x) / camera.scale;
  camera.y = press.camera.y + (y - press.start.y) / camera.scale;
  drawMap();
};
map.onpointerup = (event) => {
  const entity = press && !press.isDrag ? entityNear(pointerOf(event)) : null;
  if (entity !== null) choose(entity);
};
map.onlostpointercapture = () => (press = null);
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
