// The chart and the meter of the clicked entity's threat.

const chart = byId("chart");
const MOST_CHART_LINES = 8;
const MOST_METER_ROWS = 100;
// The pixels to the right of the plot, for the lines' names.
const LEGEND_WIDTH = 96;
// The rows of the meter in every frame, and the colours of the chart's lines.
let ledger = { isOwn: true, frames: [], lineColours: new Map(), sources: 0 };
let plot = null;
// The meter's rows by entity. Each is kept, so that the focus on it outlasts a redrawing.
let meterRows = new Map();
// While a button is down on the meter its rows stand still, so that the click lands on the one that was pressed.
let isMeterPressed = false;

const hasTable = (entity) => entities[entity]?.threat.values.some((table) => table.length);

// The rows are either the entity's own table, or its entries in the tables of others.
function readLedger(entity, isOwn) {
  const lists = (table) => table.some(({ source }) => source === entity);
  const holders = isOwn ? [] : [...entities.keys()].filter((holder) => entities[holder].threat.values.some(lists));
  const rowsOf = (holder, frame, wants) => {
    const [table, target] = [read(holder, "threat", frame) ?? [], threatTarget(holder, frame)];
    const toBeat = table.find(({ source }) => source === target)?.threat;
    return table.filter(wants).map(({ source, threat }) => ({
      other: isOwn ? source : holder,
      threat,
      share: toBeat > 0 ? threat / toBeat : null,
      isTarget: source === target,
    }));
  };
  const frames = times.map((_, frame) =>
    isOwn
      ? rowsOf(entity, frame, () => true)
      : holders
          .flatMap((holder) => rowsOf(holder, frame, ({ source }) => source === entity))
          .sort((one, other) => other.threat - one.threat),
  );
  return { isOwn, frames, ...pickLines(frames) };
}

// Those with the highest peaks get a line, and no two lines share a colour.
function pickLines(frames) {
  const peaks = new Map();
  for (const rows of frames) for (const { other, threat } of rows) peaks.set(other, Math.max(threat, peaks.get(other) ?? 0));
  const highest = [...peaks.keys()].sort((one, other) => peaks.get(other) - peaks.get(one)).slice(0, MOST_CHART_LINES);
  const spare = OWN_COLOURS.filter((colour) => !highest.some((entity) => colourOf(entity) === colour));
  const lineColours = new Map();
  for (const entity of highest) {
    const isTaken = [...lineColours.values()].includes(colourOf(entity));
    lineColours.set(entity, isTaken ? spare.shift() : colourOf(entity));
  }
  return { lineColours, sources: peaks.size };
}

const lineColour = (entity) => ledger.lineColours.get(entity) ?? colourOf(entity);
const chartX = (time) => plot.left + ((time - times[0]) / plot.duration) * (plot.right - plot.left);
const chartY = (threat) => plot.bottom - (threat / plot.peak) * (plot.bottom - plot.top);

function drawChart() {
  const name = view.chosen === null ? null : clipped(names[view.chosen]);
  const isEmpty = !ledger.lineColours.size;
  byId("chart-title").textContent = name === null ? "Threat" : `Threat ${ledger.isOwn ? "on" : "from"} ${name}`;
  byId("chart-key").textContent = isEmpty
    ? "There is none in the recording."
    : ledger.isOwn
      ? "The thick line is its target, and each ring is a switch."
      : "A line for each table, thick while it is the target.";
  if (ledger.sources > MOST_CHART_LINES) byId("chart-key").prepend(`The highest ${MOST_CHART_LINES} of ${ledger.sources}. `);
  chart.replaceChildren();
  if (!times.length) return;
  const { width, height } = chart.getBoundingClientRect();
  const peak = ledger.frames.reduce((most, rows) => Math.max(most, rows[0]?.threat ?? 0), 0) || 1;
  plot = { left: 52, right: width - LEGEND_WIDTH, top: 42, bottom: height - 22, peak, duration: times.at(-1) - times[0] || 1 };
  drawAxes(isEmpty);
  const ends = [...ledger.lineColours.keys()].map(drawThreatLine);
  if (ledger.isOwn) drawSwitches();
  labelLineEnds(ends);
  append(chart, "path", { id: "cursor", stroke: "#e6eaf0", "stroke-width": 1.5 });
}

function drawAxes(isEmpty) {
  const threatStep = roundStep(plot.peak / 5);
  for (let threat = 0; threat <= (isEmpty ? 0 : plot.peak); threat += threatStep) {
    const y = chartY(threat);
    append(chart, "path", { d: `M${plot.left},${y} H${plot.right}`, stroke: "#2b3444" });
    append(chart, "text", { x: plot.left - 6, y: y + 4, "text-anchor": "end", class: "faint" }, amount(threat));
  }
  const timeStep = roundStep((plot.duration * 70) / Math.max(plot.right - plot.left, 70));
  for (let count = 0; count <= plot.duration / timeStep; count++) {
    const time = (Math.ceil(times[0] / timeStep) + count) * timeStep;
    const label = { x: chartX(time), y: plot.bottom + 17, "text-anchor": "middle", class: "faint" };
    if (time <= times.at(-1)) append(chart, "text", label, `${Number(time.toFixed(3))} s`);
  }
}

function drawThreatLine(entity) {
  let [thin, thick, before, end] = ["", "", undefined, null];
  ledger.frames.forEach((rows, frame) => {
    const row = rows.find(({ other }) => other === entity);
    if (row) {
      end = { entity, x: chartX(times[frame]), y: chartY(row.threat) };
      // The step of no length makes a dot of a line that lasts one frame.
      const extend = (goesOn) => (goesOn ? `L${end.x},${end.y}` : `M${end.x},${end.y}h0`);
      thin += extend(before);
      if (row.isTarget) thick += extend(before?.isTarget);
    }
    before = row;
  });
  const style = { fill: "none", stroke: lineColour(entity), "stroke-linejoin": "round", "stroke-linecap": "round" };
  append(chart, "path", { d: thin, "stroke-width": 1.2, ...style });
  append(chart, "path", { d: thick, "stroke-width": 3.5, ...style });
  return end;
}

// The names stand beside the plot, each as near to its line's last height as the others allow.
function labelLineEnds(ends) {
  const SPACING = 14;
  let below = Infinity;
  ends.sort((one, other) => other.y - one.y).forEach(({ entity, y }, index) => {
    const highest = plot.top + SPACING * (ends.length - 1 - index);
    below = Math.max(Math.min(y + 4, below - SPACING), highest);
    const label = append(chart, "text", { x: plot.right + 8, y: below, style: `fill: ${lineColour(entity)}` }, clipped(names[entity], 13));
    append(label, "title", {}, names[entity]);
  });
}

function drawSwitches() {
  const targets = ledger.frames.map((rows) => rows.find(({ isTarget }) => isTarget));
  const frames = [...targets.keys()].filter((frame) => frame && targets[frame] && targets[frame].other !== targets[frame - 1]?.other);
  const ownEvents = events.filter(({ subject, verb }) => subject === view.chosen && verb === "turns to");
  const lastInFrame = new Map(ownEvents.map((event) => [frameAt(event.time), event]));
  let takenTo = 0;
  frames.forEach((frame, number) => {
    const { other, threat } = targets[frame];
    const [x, stroke, event] = [chartX(times[frame]), lineColour(other), lastInFrame.get(frame)];
    const cause = event?.cause && event.object === other ? causeInWords(event.cause) : "";
    const next = number + 1 < frames.length ? chartX(times[frames[number + 1]]) : plot.right + LEGEND_WIDTH;
    const ring = append(chart, "circle", { cx: x, cy: chartY(threat), r: next - x < 12 ? 2 : 5, fill: "#191f2a", stroke, "stroke-width": 2 });
    append(ring, "title", {}, `${seconds(times[frame])} → ${names[other]}${cause && `: ${cause}`}`);
    takenTo = Math.max(x, labelSwitch([`→ ${clipped(names[other])}`, cause], stroke, { from: takenTo, x, to: next }));
  });
}

// A label never reaches past another switch, where it would seem to be that one's. Gives where it ends, or 0.
function labelSwitch([name, cause], stroke, { from, x, to }) {
  // Measuring text is slow, and nothing fits in so little room.
  if (Math.max(x - from, to - x) < 30) return 0;
  const labels = [
    append(chart, "text", { y: 12, style: `fill: ${stroke}` }, name),
    append(chart, "text", { y: 27, class: "faint" }, cause),
  ];
  const width = () => Math.max(...labels.map((label) => label.getComputedTextLength())) + 10;
  const fits = () => width() <= Math.max(x - from, to - x);
  if (!fits()) labels.pop().remove();
  if (!fits()) {
    labels.pop().remove();
    return 0;
  }
  const isOnRight = width() <= to - x;
  for (const label of labels) {
    label.setAttribute("x", isOnRight ? x + 5 : x - 5);
    label.setAttribute("text-anchor", isOnRight ? "start" : "end");
  }
  append(chart, "path", { d: `M${x},2 V${plot.bottom}`, stroke, "stroke-dasharray": "3 3", opacity: 0.6 });
  return isOnRight ? x + width() : x;
}

function meterRowFor(entity) {
  const row = document.createElement("button");
  for (const tag of ["span", "i", "span", "span"]) append(row, tag);
  return Object.assign(row, { title: names[entity], onclick: () => choose(entity) });
}

function drawMeter() {
  byId("cursor")?.setAttribute("d", `M${chartX(times[view.frame])},${plot.top} V${plot.bottom}`);
  if (isMeterPressed) return;
  const rows = ledger.frames[view.frame] ?? [];
  const shown = rows.slice(0, MOST_METER_ROWS);
  meterRows = new Map(shown.map(({ other }) => [other, meterRows.get(other) ?? meterRowFor(other)]));
  for (const { other, threat, share, isTarget } of shown) {
    const [name, bar, total, ofTarget] = meterRows.get(other).children;
    name.textContent = (isTarget ? "→ " : "") + names[other];
    bar.style = `width: ${(100 * threat) / (rows[0].threat || 1)}%; background: ${lineColour(other)}`;
    total.textContent = amount(threat);
    ofTarget.textContent = share === null ? "" : percent(share);
  }
  setChildren(byId("meter"), [...meterRows.values()]);
  const hidden = rows.length - shown.length;
  byId("meter-note").textContent = !rows.length ? "There is no threat at this time." : hidden ? `And ${hidden} more.` : "";
}

