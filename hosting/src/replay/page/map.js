// The map. It is a canvas, since thousands of elements would be too slow to redraw.

const pen = map.getContext("2d");
// With more than this in view, only the clicked entity has its ranges or its name drawn.
const MOST_WITH_RANGES = 60;
const MOST_WITH_NAMES = 150;
const MARK_SECONDS = 0.8;
const [LEASH_COLOUR, STATUS_COLOUR, CAST_COLOUR] = ["#ff9f43", "#c792ff", "#4de3ff"];
const marks = moments.filter(({ kind }) => kind === "line" || kind === "circle");
// What was last drawn, by entity.
let figures = new Map();

const radians = (degrees) => (degrees * Math.PI) / 180;
const along = ({ x, y }, angle, length) => ({ x: x + Math.cos(angle) * length, y: y - Math.sin(angle) * length });

function entityNear({ x, y }) {
  let nearest = { entity: null, distance: Infinity };
  for (const { entity, at, radius } of figures.values()) {
    const distance = Math.hypot(at.x - x, at.y - y);
    if (distance <= radius + 8 && distance < nearest.distance) nearest = { entity, distance };
  }
  return nearest.entity;
}

function drawMap() {
  mapSize = { width: map.clientWidth, height: map.clientHeight };
  [map.width, map.height] = [mapSize.width * devicePixelRatio, mapSize.height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.lineJoin = "round";
  drawGrid();

  figures = placeFigures();
  const visible = [...figures.values()].filter(({ at, radius }) => isInView(at, radius));
  const fighters = visible.filter(({ body }) => body.role !== "thing");
  const least = fighters.length > MOST_WITH_NAMES ? 2 : 5;
  for (const figure of figures.values()) figure.radius = Math.max(figure.radius, figure.body.role === "thing" ? 2 : least);
  const chosen = figures.get(view.chosen);
  const ifAtMost = (most) => new Set([chosen, ...(fighters.length <= most ? fighters : [])].filter(Boolean));

  for (const figure of visible) if (!figure.body.alive) drawCorpse(figure);
  for (const figure of ifAtMost(MOST_WITH_RANGES)) {
    // In a crowd, the ranges of the others recede.
    if (figure.body.alive) drawRanges(figure, figure === chosen ? 1.5 : Math.min(1, 10 / fighters.length));
  }
  for (const figure of figures.values()) drawTether(figure);
  drawMarks();
  for (const figure of figures.values()) drawTargets(figure);
  for (const figure of visible) if (figure.body.alive) drawBody(figure);
  for (const figure of visible) if (figure.body.alive) drawStatusAndCast(figure);
  if (view.line) drawClickedLine(view.line.moment);
  if (chosen) paint(circle(chosen.at, chosen.radius + 4), { stroke: "#ffffff", width: 1.5 });
  drawNames(ifAtMost(MOST_WITH_NAMES));
}

function placeFigures() {
  const placed = new Map();
  for (const entity of entities.keys()) {
    const body = read(entity, "body");
    if (body?.zone !== view.zone) continue;
    const at = onScreen(read(entity, "position"));
    placed.set(entity, { entity, body, at, radius: body.radius * camera.scale, colour: colourOf(entity) });
  }
  return placed;
}

function paint(path, { fill, fillOpacity = 1, stroke, opacity = 1, width = 1, dashes = [] }) {
  if (fill) {
    Object.assign(pen, { fillStyle: fill, globalAlpha: Math.min(fillOpacity, 1) });
    pen.fill(path);
  }
  if (stroke) {
    Object.assign(pen, { strokeStyle: stroke, globalAlpha: Math.min(opacity, 1), lineWidth: width });
    pen.setLineDash(dashes);
    pen.stroke(path);
  }
}

function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

function polyline(...points) {
  const path = new Path2D();
  for (const { x, y } of points) path.lineTo(x, y);
  return path;
}

function sector({ x, y }, inner, outer, angle, degrees) {
  const [path, half] = [new Path2D(), radians(degrees) / 2];
  path.arc(x, y, outer, -angle - half, -angle + half);
  path.arc(x, y, inner, -angle + half, -angle - half, true);
  path.closePath();
  return path;
}

function write(text, x, y, colour) {
  Object.assign(pen, { globalAlpha: 1, strokeStyle: "#191f2a", lineWidth: 3, fillStyle: colour });
  pen.setLineDash([]);
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

function drawGrid() {
  const { width, height } = mapSize;
  const units = roundStep(60 / camera.scale);
  const step = units * camera.scale;
  const origin = onScreen([0, 0, 0]);
  const style = { stroke: "#222a38" };
  for (let x = origin.x % step; x < width; x += step) paint(polyline({ x, y: 0 }, { x, y: height }), style);
  for (let y = origin.y % step; y < height; y += step) paint(polyline({ x: 0, y }, { x: width, y }), style);
  write(`Grid: ${Number(units.toPrecision(1))}`, 2, height - 4, "#96a2b4");
}

function headingOf(entity) {
  const { x, y } = onGround(read(entity, "facing"));
  return Math.atan2(y, x);
}

function drawRanges({ entity, at, colour }, strength) {
  const heading = headingOf(entity);
  for (const { range, minRange, coneDegrees, mountDegrees, forward, left } of read(entity, "weapons")) {
    const mount = along(along(at, heading, forward * camera.scale), heading + Math.PI / 2, left * camera.scale);
    const [inner, outer] = [minRange * camera.scale, range * camera.scale];
    if (coneDegrees >= 360) {
      const dotted = { stroke: colour, opacity: 0.6 * strength, dashes: [2, 5] };
      for (const radius of [inner, outer]) paint(circle(mount, radius), dotted);
    } else {
      const cone = sector(mount, inner, outer, heading + radians(mountDegrees), coneDegrees);
      paint(cone, { fill: colour, fillOpacity: 0.08 * strength, stroke: colour, opacity: 0.3 * strength });
    }
  }
  const watch = read(entity, "watch");
  if (watch?.state === "idle") {
    const radius = watch.noticeRadius * camera.scale;
    const area = watch.noticeDegrees >= 360 ? circle(at, radius) : sector(at, 0, radius, heading, watch.noticeDegrees);
    paint(area, { fill: "#f2e86d", fillOpacity: 0.05 * strength, stroke: "#f2e86d", opacity: 0.25 * strength });
  }
  const leash = leashOf(entity);
  if (leash) {
    const style = { stroke: LEASH_COLOUR, opacity: 0.7 * strength, dashes: [7, 4] };
    paint(circle(onScreen(leash.centre), leash.radius * camera.scale), style);
  }
}

// A watcher that has turned back still shows the leash of the fight that it left.
function leashOf(entity) {
  const now = read(entity, "watch");
  const isAskedFor = view.line?.moment.subject === entity && view.line.moment.verb === "passes its leash";
  if (!now || (now.state === "idle" && !isAskedFor)) return null;
  const { anchor, leashRadius } = readLast(entity, "watch", (watch) => watch?.state === "fighting") ?? now;
  return anchor && leashRadius !== null ? { centre: anchor, radius: leashRadius } : null;
}

// Where the entity is, or last was, if that is in the map's zone.
function lastPlaceOf(entity) {
  return readLast(entity, "body", Boolean)?.zone === view.zone ? read(entity, "position") : null;
}

function drawClickedLine({ subject, object = null }) {
  const [source, target] = [subject, object].map((entity) => {
    const place = lastPlaceOf(entity);
    return place && (figures.get(entity) ?? { at: onScreen(place), radius: 6, isGone: true });
  });
  for (const end of [source, target]) if (end?.isGone) paint(circle(end.at, end.radius), { stroke: "#ffffff", dashes: [3, 3] });
  if (source) drawArrow({ ...source, colour: "#ffffff" }, target, { width: 2 });
}

function drawStatusAndCast({ entity, at, radius, body }) {
  if (body.status) paint(circle(at, radius + 2), { stroke: STATUS_COLOUR, width: 2.5 });
  const cast = read(entity, "cast");
  if (!cast) return;
  const style = { stroke: CAST_COLOUR, width: 2, dashes: cast.isChannel ? [3, 3] : [] };
  paint(circle(at, radius + 7), style);
  if (cast.point) paint(polyline(at, onScreen(cast.point)), style);
}

function drawTether({ entity, at }) {
  const watch = read(entity, "watch");
  if (!watch?.anchor || watch.state === "idle") return;
  const [anchor, isChosen] = [onScreen(watch.anchor), entity === view.chosen];
  const style = { stroke: LEASH_COLOUR, opacity: isChosen ? 1 : 0.5, dashes: [7, 4] };
  paint(polyline(anchor, at), style);
  paint(circle(anchor, 2), { fill: LEASH_COLOUR, fillOpacity: style.opacity });
}

function drawMarks() {
  const now = times[view.frame];
  // However far apart the frames are, a mark is in one of them.
  const since = Math.min(now - MARK_SECONDS, times[view.frame - 1] ?? -Infinity);
  const [first, end] = [since, now].map((limit) => countWhile(marks, ({ time }) => time <= limit));
  for (const { kind, time, subject, object, centre, radius } of marks.slice(first, end)) {
    const source = figures.get(subject);
    if (!source) continue;
    const opacity = Math.max(1 - (now - time) / MARK_SECONDS, 0.4);
    if (kind === "line") drawArrow(source, figures.get(object), { dashes: [5, 5], opacity });
    else {
      const style = { fill: source.colour, fillOpacity: 0.2 * opacity, stroke: source.colour, opacity };
      paint(circle(onScreen(centre), radius * camera.scale), style);
    }
  }
}

function drawTargets(figure) {
  const drawn = new Set();
  for (const { entity, by } of read(figure.entity, "targets")) {
    if (by === "cast") {
      drawArrow({ ...figure, colour: CAST_COLOUR }, figures.get(entity), { dashes: [8, 3] });
      continue;
    }
    if (drawn.has(entity)) continue;
    drawn.add(entity);
    const width = figure.entity === view.chosen ? 3 : figure.radius > 2 ? 1.5 : 0.75;
    const isIntent = by === "selection" || by === "order";
    drawArrow(figure, figures.get(entity), { width, dashes: isIntent ? [2, 3] : [] });
  }
}

function drawArrow(source, target, { width = 1.5, dashes, opacity = 1 }) {
  if (!target || target === source) return;
  const angle = Math.atan2(source.at.y - target.at.y, target.at.x - source.at.x);
  // A step to the side keeps two that target each other from sharing one line.
  const aside = (point) => along(point, angle + Math.PI / 2, Math.min(4, source.radius / 2));
  const tip = aside(along(target.at, angle, -target.radius - 2));
  // The head shrinks where the two are close, so that it does not bury them.
  const head = Math.min(4 + 2.5 * width, Math.hypot(tip.x - source.at.x, tip.y - source.at.y) / 2);
  const barbs = [-0.45, 0.45].map((turn) => along(tip, angle + turn, -head));
  paint(polyline(aside(source.at), along(tip, angle, -0.8 * head)), { stroke: source.colour, width, dashes, opacity });
  paint(polyline(tip, ...barbs), { fill: source.colour, fillOpacity: opacity });
}

function drawBody({ entity, at, radius, colour }) {
  // Among dots, the idle recede so that the fights stand out.
  if (radius < 5) return paint(circle(at, radius), { fill: colour, fillOpacity: read(entity, "watch")?.state === "idle" ? 0.35 : 1 });
  const width = radius > 8 ? 2 : 1;
  paint(circle(at, radius), { fill: "#10141b", stroke: colour, width });
  // The disc's area is the health that is left.
  paint(circle(at, (radius - 1.5 * width) * Math.sqrt(read(entity, "health") ?? 1)), { fill: colour });
}

function drawCorpse({ at, radius, colour }) {
  for (const angle of [Math.PI / 4, -Math.PI / 4]) {
    const ends = [-1, 1].map((side) => along(at, angle, side * Math.min(radius + 1, 8)));
    paint(polyline(...ends), { stroke: colour, width: 2, opacity: 0.55 });
  }
}

// Each name takes the first free place around its body. One with no place is left out.
function drawNames(named) {
  const boxAround = ({ at, radius }) => ({ x: at.x, y: at.y, halfWidth: radius - 1, halfHeight: radius - 1 });
  const overlaps = (one, other) =>
    Math.abs(one.x - other.x) < one.halfWidth + other.halfWidth &&
    Math.abs(one.y - other.y) < one.halfHeight + other.halfHeight;
  const taken = [...named].filter(({ body }) => body.alive).map(boxAround);
  pen.textAlign = "center";
  for (const { entity, at, radius, body } of named) {
    const doing = [statusOf(body), read(entity, "cast")?.ability].filter(Boolean).join(", ");
    const name = clipped(names[entity]) + (doing && body.alive ? ` (${clipped(doing)})` : "");
    const size = { halfWidth: pen.measureText(name).width / 2 + 1, halfHeight: 7 };
    const [down, across] = [radius + 11, radius + size.halfWidth + 5];
    const inside = (x) => (isInView(at) ? clamp(x, size.halfWidth, mapSize.width - size.halfWidth) : x);
    const offsets = [[0, down], [0, -down], [across, 0], [-across, 0]];
    const places = offsets.map(([x, y]) => ({ x: inside(at.x + x), y: at.y + y, ...size }));
    const free = places.find((place) => !taken.some((other) => overlaps(place, other)));
    const place = free ?? (entity === view.chosen ? places[0] : null);
    if (!place) continue;
    taken.push(place);
    write(name, place.x, place.y + 4, body.alive ? "#e6eaf0" : "#96a2b4");
  }
}


