// The timeline: the host's events, and the game's notes.

const timeline = byId("timeline");
// A battle has far more lines than a page can hold, so only those near the present are in it.
const LINES_EACH_WAY = 100;

const events = moments.filter(({ kind }) => kind === "event");
const story = [
  ...moments.filter(({ kind }) => kind === "note" || kind === "event"),
  ...(events.length ? [] : changesBetweenFrames()),
].sort((one, other) => one.time - other.time);
let lines = [];
// Which of the lines have an element.
let listed = null;

// For a game that hands over no events. These have no causes.
function changesBetweenFrames() {
  const WATCH_VERBS = { idle: "is idle", fighting: "starts to fight", returning: "turns back" };
  const changes = [];
  entities.forEach((tracks, subject) => {
    const follow = (trackName, valueOf, tell) => {
      const { frames, values } = tracks[trackName];
      for (let index = 1; index < frames.length; index++) {
        const [before, now] = [valueOf(values[index - 1]), valueOf(values[index])];
        const told = now !== undefined && now !== before && tell(now, before);
        if (told) changes.push({ kind: "event", time: times[frames[index]], subject, object: null, ...told });
      }
    };
    follow("body", (body) => body?.alive, (alive, before) => before !== undefined && { verb: alive ? "revives" : "dies" });
    follow("watch", (watch) => watch?.state, (state) => ({ verb: WATCH_VERBS[state] }));
    follow("targets", (targets) => targets[0]?.entity, (object) => ({ verb: "turns to", object }));
  });
  return changes;
}

function causeInWords(cause) {
  return typeof cause === "string" ? cause : `${percent(cause.share)} of ${names[cause.previous]}'s threat`;
}

function predicateOf({ verb, object, cause }) {
  return verb + (object === null ? "" : ` ${names[object]}`) + (cause ? `: ${causeInWords(cause)}` : "");
}

// Those who do the same to the same entity at the same time share a line.
function gatherLines() {
  const concernsChosen = ({ subject, object }) => view.chosen !== null && [subject, object].includes(view.chosen);
  lines = [];
  for (const moment of byId("only").checked ? story.filter(concernsChosen) : story) {
    const last = lines.at(-1);
    const isAlike =
      moment.kind === "event" &&
      last?.moment.kind === "event" &&
      last.moment.time === moment.time &&
      last.moment.object === moment.object &&
      predicateOf(last.moment) === predicateOf(moment);
    if (isAlike) last.subjects.add(moment.subject);
    else lines.push({ moment, subjects: new Set([moment.subject]), frame: frameAt(moment.time) });
  }
  listed = null;
}

function listLine({ moment, subjects, frame }) {
  const others = subjects.size > 1 ? `, with ${subjects.size - 1} more,` : "";
  const text = moment.kind === "note" ? moment.text : `→ ${names[moment.subject]}${others} ${predicateOf(moment)}`;
  const button = append(append(timeline, "li"), "button");
  append(button, "time", {}, seconds(moment.time));
  append(button, "span", { class: moment.kind }, text);
  button.onclick = () => {
    view.frame = frame;
    // A list of one entity's lines should not turn into another's under the pointer.
    if (moment.subject === null || byId("only").checked) show(frame);
    else choose(moment.subject);
  };
}

function drawTimeline() {
  const past = countWhile(lines, ({ frame }) => frame <= view.frame);
  // The window moves in whole steps, so that playing seldom rebuilds it.
  const first = Math.max(0, (Math.floor(past / LINES_EACH_WAY) - 1) * LINES_EACH_WAY);
  if (listed !== first) {
    listed = first;
    timeline.replaceChildren();
    lines.slice(first, first + 3 * LINES_EACH_WAY).forEach(listLine);
  }
  [...timeline.children].forEach((item, index) => {
    const { frame } = lines[first + index];
    item.className = frame > view.frame ? "later" : frame === lines[past - 1].frame ? "current" : "";
  });
  const latest = timeline.children[Math.max(past - 1 - first, 0)];
  const offset = latest ? latest.offsetTop - timeline.scrollTop : 0;
  if (offset < 0 || offset > timeline.clientHeight - 40) timeline.scrollTop = latest.offsetTop - timeline.clientHeight / 2;
}

