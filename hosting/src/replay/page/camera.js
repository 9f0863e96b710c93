// Which part of the world the map shows.

const map = byId("map");
// The point of the world in the middle of the map, and the pixels to a unit.
const camera = { x: 0, y: 0, scale: 1 };
// Read once for each drawing, since asking the element is slow.
let mapSize = { width: 0, height: 0 };

function onScreen(point) {
  const { x, y } = onGround(point);
  return {
    x: mapSize.width / 2 + (x - camera.x) * camera.scale,
    y: mapSize.height / 2 - (y - camera.y) * camera.scale,
  };
}

function isInView({ x, y }, margin = 0) {
  return x > -margin && y > -margin && x < mapSize.width + margin && y < mapSize.height + margin;
}

// The camera that just holds these circles, or null if there are none.
function framing(circles) {
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { centre, radius } of circles) {
    const { x, y } = onGround(centre);
    [left, right] = [Math.min(left, x - radius), Math.max(right, x + radius)];
    [bottom, top] = [Math.min(bottom, y - radius), Math.max(top, y + radius)];
  }
  if (left > right) return null;
  const fit = (pixels, units) => Math.max(pixels - 60, 1) / units;
  const scale = Math.min(fit(map.clientWidth, right - left), fit(map.clientHeight, top - bottom));
  return { x: (left + right) / 2, y: (bottom + top) / 2, scale: Number.isFinite(scale) ? scale : 10 };
}

function* everyPlaceInZone() {
  for (const [entity, { position, body }] of entities.entries()) {
    for (const frame of position.frames.concat(body.frames)) {
      const state = read(entity, "body", frame);
      if (state?.zone === view.zone) yield { centre: read(entity, "position", frame), radius: state.radius };
    }
  }
}

const fitMap = () => Object.assign(camera, framing(everyPlaceInZone()));

// Goes to the circles, unless they are in view already and large enough to make out.
function lookAt(circles) {
  const close = framing(circles);
  const isShown = circles.every(({ centre }) => isInView(onScreen(centre)));
  if (close && (!isShown || camera.scale < close.scale / 4)) Object.assign(camera, close);
}

function panMap(right, down) {
  camera.x -= right / camera.scale;
  camera.y += down / camera.scale;
}

function zoomMap(factor, { x, y } = { x: mapSize.width / 2, y: mapSize.height / 2 }) {
  const scale = clamp(camera.scale * factor, 1e-8, 1e6);
  // The point under the pointer stays where it is.
  const shift = 1 / camera.scale - 1 / scale;
  camera.x += (x - mapSize.width / 2) * shift;
  camera.y -= (y - mapSize.height / 2) * shift;
  camera.scale = scale;
}

