// The recording, what the viewer has chosen, and the helpers that the panels share.

const byId = (id) => document.getElementById(id);
const { title, upAxis, meleeMargin, rangedMargin, times, names, entities, moments } = JSON.parse(
  byId("data").textContent,
);

// An entity is its place in `names`. Those past the end of `entities` are only mentioned.
// `line` is the line of the timeline that was clicked, while the page still shows its frame.
const view = { frame: 0, chosen: null, zone: 0, line: null };

const seconds = (time) => `${time.toFixed(1)} s`;
const percent = new Intl.NumberFormat("en", { style: "percent", roundingMode: "halfEven" }).format;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const clipped = (text, most = 24) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
const amount = (number) =>
  Math.abs(number) >= 1e6 ? number.toExponential(1) : String(Number(number.toFixed(Math.abs(number) < 10 ? 2 : 0)));

// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

// All text goes in through `textContent`, so a name is never read as markup.
function append(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Makes these the parent's children. The one with the focus is never moved, since that would take the focus from it.
function setChildren(parent, wanted) {
  const now = [...parent.children];
  if (now.length === wanted.length && now.every((child, index) => child === wanted[index])) return;
  const focused = now.find((child) => child.contains(document.activeElement));
  const place = wanted.indexOf(focused);
  if (place < 0) {
    parent.replaceChildren(...wanted);
    if (focused) parent.focus({ preventScroll: true });
    return;
  }
  for (const child of now) if (child !== focused) child.remove();
  focused.before(...wanted.slice(0, place));
  focused.after(...wanted.slice(place + 1));
}

// How many items at the start of a sorted list pass the test.
function countWhile(list, passes) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The first frame that shows what happened at this time.
const frameAt = (time) => Math.max(0, Math.min(countWhile(times, (other) => other < time), times.length - 1));

// A track holds only changes, so the value in a frame is the last one at or before it.
function read(entity, trackName, frame = view.frame) {
  const track = entities[entity]?.[trackName];
  return track?.values[countWhile(track.frames, (start) => start <= frame) - 1] ?? null;
}

// The latest value, in this frame or before it, that passes the test.
function readLast(entity, trackName, passes) {
  const track = entities[entity]?.[trackName];
  return track?.values.slice(0, countWhile(track.frames, (start) => start <= view.frame)).findLast(passes) ?? null;
}

// Crowd control in words, or "" if there is none.
function statusOf(body) {
  const [flags, stun] = [body?.status ?? [], ["rooted", "disarmed", "silenced"]];
  const isStunned = stun.every((flag) => flags.includes(flag));
  return (isStunned ? ["stunned", ...flags.filter((flag) => !stun.includes(flag))] : flags).join(", ");
}

const castVerb = ({ isChannel }) => (isChannel ? "channels" : "casts");

const threatTarget = (entity, frame) => read(entity, "targets", frame)?.find(({ by }) => by === "threat")?.entity;

// A point as seen from above. Angles about the up axis run anticlockwise on the map.
const onGround = ([x, y, z]) => [{ x: y, y: z }, { x, y: -z }, { x, y }][upAxis];

const OWN_COLOURS = ["#e0a96d", "#f58cba", "#7fe0a0", "#5cc2f2", "#f2e86d", "#6fe3d9", "#c8d6e8", "#b7d968"];
const TEAM_COLOURS = ["#a99cf5", "#ff6257", "#4fd1b0", "#f2a93b", "#5c9df2", "#e879d2"];

// A few players get a colour each. Everyone else has their side's.
const colours = (() => {
  const bodies = entities.map(({ body }) => body.values[0]);
  const players = [...bodies.keys()].filter((entity) => bodies[entity].role === "player");
  const hasTeams = bodies.some(({ team }) => team !== null);
  return bodies.map(({ role, team }, entity) => {
    if (role === "player" && players.length <= OWN_COLOURS.length) return OWN_COLOURS[players.indexOf(entity)];
    if (team !== null) return TEAM_COLOURS[team % TEAM_COLOURS.length];
    if (role === "player" || role === "pet") return "#5cc2f2";
    return role === "npc" && !hasTeams ? "#ff6257" : "#96a2b4";
  });
})();
const colourOf = (entity) => colours[entity] ?? "#96a2b4";

