// The words under the map: the clicked entity, and what the map cannot show of the clicked line.

// For each verb of a change of target, who may have chosen the targets that bear it out.
const CHOOSERS = { "turns to": ["threat"], "aims at": ["weapon", "wind-up"], selects: ["selection"] };

function drawDetails() {
  byId("details").title = byId("details").textContent = describeChosen();
  byId("notice").textContent = view.line ? describeGap(view.line) : "";
}

function describeChosen() {
  if (!times.length) return "Nothing was recorded.";
  if (view.chosen === null) return "Click an entity to see its ranges and its threat.";
  const [entity, body] = [view.chosen, read(view.chosen, "body")];
  if (!body) return `${names[entity]} is not in the recording at this time.`;
  const [health, cast] = [read(entity, "health"), read(entity, "cast")];
  const facts = [
    names[entity],
    body.alive ? read(entity, "watch")?.state : "dead",
    statusOf(body),
    cast && `${castVerb(cast)} ${cast.ability}, ${seconds(cast.ends - times[view.frame])} left`,
    body.alive && health !== null && `${percent(health)} health`,
    body.team !== null && `team ${body.team}`,
    body.zone !== view.zone && `in zone ${body.zone}`,
    `at ${read(entity, "position").map((coordinate) => Number(coordinate.toFixed(1))).join(", ")}`,
    ...read(entity, "targets").map((target) => `${target.by} → ${names[target.entity]}`),
  ];
  return facts.filter(Boolean).join(" · ");
}

// An event has its own time, and the nearest frame may already show what came after it.
function describeGap({ moment: { kind, time, subject, verb, object, isFromFrames } }) {
  if (kind !== "event" || !times.length) return "";
  const now = times[view.frame];
  if (time > now) return `This came after the last frame, at ${seconds(now)}.`;
  const missing = [subject, object].find((entity) => entity !== null && !figures.has(entity));
  if (missing !== undefined) {
    const where = lastPlaceOf(missing) ? " The dashed ring is where it last was." : "";
    return `${names[missing]} is not on the map at ${seconds(now)}.${where}`;
  }
  const targets = read(subject, "targets").filter(({ by }) => CHOOSERS[verb]?.includes(by));
  if (isFromFrames || !CHOOSERS[verb] || targets.some(({ entity }) => entity === object)) return "";
  const later = targets.length ? `had moved on to ${names[targets[0].entity]}` : "had no target";
  return `By the next frame, at ${seconds(now)}, ${names[subject]} ${later}. The white arrow is this line's.`;
}

