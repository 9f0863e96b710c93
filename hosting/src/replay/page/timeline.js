// The timeline: the host's events, and the game's notes.

const timeline = byId("timeline");
// A battle has far more lines than a page can hold. Those near the present are listed, and buttons bring the rest.
const LINES_EACH_WAY = 100;
const LINES_FOR_A_BUTTON = 1000;

const events = moments.filter(({ kind }) => kind === "event");
const story = [...moments.filter(({ kind }) => kind === "note" || kind === "event"), ...changesBetweenFrames()].sort(
  (one, other) => one.time - other.time,
);
let lines = [];
// The entity that the lines are limited to. It is undefined while they are everyone's.
let linesAbout = NaN;
// The elements of the listed lines, by line. Each is kept, so that a press or the focus on it outlasts a redrawing.
let items = new Map();
// The range of lines that is listed, and how many lines were in the past when it was drawn.
let listed = { first: 0, end: 0, past: -1 };

// Status has no events. The rest is for a game that hands over none, and has no causes.
function changesBetweenFrames() {
  const WATCH_VERBS = { idle: "is idle", fighting: "starts to fight", returning: "turns back" };
  const changes = [];
  entities.forEach((tracks, subject) => {
    const follow = (trackName, valueOf, tell) => {
      const { frames, values } = tracks[trackName];
      for (let index = 1; index < frames.length; index++) {
        const [before, now] = [valueOf(values[index - 1]), valueOf(values[index])];
        const told = now !== undefined && now !== before && tell(now, before);
        if (told) changes.push({ kind: "event", time: times[frames[index]], subject, object: null, isFromFrames: true, ...told });
      }
    };
    const status = (body) => (body ? statusOf(body) : undefined);
    follow("body", status, (now, before) => (now || before) && { verb: now ? `is ${now}` : `is no longer ${before}` });
    if (events.length) return;
    follow("body", (body) => body?.alive, (alive, before) => before !== undefined && { verb: alive ? "revives" : "dies" });
    follow("watch", (watch) => watch?.state, (state) => ({ verb: WATCH_VERBS[state] }));
    follow("cast", (cast) => (cast ? `${castVerb(cast)} ${cast.ability}` : undefined), (verb) => ({ verb }));
    follow("targets", (targets) => targets.find(({ by }) => by !== "cast")?.entity, (object) => ({ verb: "turns to", object }));
  });
  return changes;
}

function causeInWords(cause) {
  return typeof cause === "string" ? cause : `${percent(cause.share)} of ${names[cause.previous]}'s threat`;
}

function predicateOf({ verb, ability, object, cause }) {
  const words = [verb, ability, object !== null && ability && "on", object !== null && names[object]];
  return words.filter(Boolean).join(" ") + (cause ? `: ${causeInWords(cause)}` : "");
}

// Those who do the same to the same entity at the same time share a line.
function gatherLines() {
  const about = byId("only").checked ? view.chosen : undefined;
  if (about === linesAbout) return;
  const concerns = ({ subject, object }) => about !== null && [subject, object].includes(about);
  lines = [];
  for (const moment of about === undefined ? story : story.filter(concerns)) {
    const last = lines.at(-1);
    const isAlike =
      moment.kind === "event" &&
      last?.moment.kind === "event" &&
      last.moment.time === moment.time &&
      last.moment.object === moment.object &&
      predicateOf(last.moment) === predicateOf(moment);
    if (isAlike) last.subjects.add(moment.subject);
    else lines.push({ moment, subjects: new Set([moment.subject]), frame: frameAt(moment.time), index: lines.length });
  }
  [linesAbout, listed] = [about, { first: 0, end: 0, past: -1 }];
}

function itemFor(line) {
  const { moment, subjects } = line;
  const others = subjects.size > 1 ? `, with ${subjects.size - 1} more,` : "";
  const text = moment.kind === "note" ? moment.text : `→ ${names[moment.subject]}${others} ${predicateOf(moment)}`;
  const item = document.createElement("li");
  const button = append(item, "button");
  append(button, "time", {}, seconds(moment.time));
  append(button, "span", { class: moment.kind }, text);
  button.onclick = () => showLine(line);
  return item;
}

function itemForMore(extend) {
  const item = document.createElement("li");
  append(item, "button", { class: "more" }).onclick = () => {
    // The line beside the button keeps its place on the screen.
    const neighbour = item.nextElementSibling ?? item.previousElementSibling;
    const offset = neighbour.offsetTop - timeline.scrollTop;
    extend();
    listLines();
    timeline.scrollTop = neighbour.offsetTop - offset;
  };
  return item;
}
const earlier = itemForMore(() => (listed.first = Math.max(listed.first - LINES_FOR_A_BUTTON, 0)));
const later = itemForMore(() => (listed.end = Math.min(listed.end + LINES_FOR_A_BUTTON, lines.length)));

function listLines() {
  const { first, end, past } = listed;
  items = new Map(lines.slice(first, end).map((line) => [line, items.get(line) ?? itemFor(line)]));
  for (const [{ frame }, item] of items) {
    item.className = frame > view.frame ? "later" : frame === lines[past - 1].frame ? "current" : "";
  }
  earlier.firstChild.textContent = `Show earlier lines (${first} more)`;
  later.firstChild.textContent = `Show later lines (${lines.length - end} more)`;
  setChildren(timeline, [first > 0 && earlier, ...items.values(), end < lines.length && later].filter(Boolean));
}

function drawTimeline() {
  const past = countWhile(lines, ({ frame }) => frame <= view.frame);
  // The present is the clicked line, since one frame may have more lines than are listed.
  const present = lines[view.line?.index] === view.line && view.line ? view.line.index : Math.max(past - 1, 0);
  if (past === listed.past && items.has(lines[present])) return;
  const { first, end } = listed;
  const isListed = present >= first && present < end;
  const around = { first: Math.max(present - LINES_EACH_WAY, 0), end: Math.min(present + 2 * LINES_EACH_WAY, lines.length) };
  listed = { ...(isListed ? { first, end } : around), past };
  listLines();
  const latest = items.get(lines[present]);
  const offset = latest ? latest.offsetTop - timeline.scrollTop : 0;
  if (offset < 0 || offset > timeline.clientHeight - 20) timeline.scrollTop = latest.offsetTop - timeline.clientHeight / 2;
}

