// Markers, stamped straight into pixels. Canvas paths take ten times longer for thousands of points.

const ring = (corners, radii, turn = 0) =>
  Array.from({ length: corners }, (_, i) => {
    const angle = turn + (2 * Math.PI * i) / corners, radius = radii[i % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

const OUTLINES = {
  circle: ring(24, [1]),
  square: ring(4, [1.25], Math.PI / 4),
  "triangle-up": ring(3, [1.4]),
  diamond: ring(4, [1.3]),
  "triangle-down": ring(3, [1.4], Math.PI),
  cross: [0, 1, 2, 3].flatMap((side) =>
    [[-0.42, -1.2], [0.42, -1.2], [0.42, -0.42]].map(([x, y]) => [[x, y], [-y, x], [-x, -y], [y, -x]][side])),
  star: ring(10, [1.5, 0.68]),
};

function traceShape(context, shape, x, y, radius) {
  context.beginPath();
  for (const [dx, dy] of OUTLINES[shape]) context.lineTo(x + dx * radius, y + dy * radius);
  context.closePath();
}

function scratchCanvas(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height })
    .getContext("2d", { willReadFrequently: true });
}

const stampCache = new Map();

// A marker as a list of (dx, dy, opacity).
function stamp(shape, hollow, radius) {
  const key = `${shape} ${hollow} ${radius}`;
  if (stampCache.has(key)) return stampCache.get(key);
  const half = Math.ceil(radius * 1.5) + 1, side = 2 * half + 1, middle = half + 0.5;
  const context = scratchCanvas(side, side);
  context.lineWidth = Math.max(1, radius / 3);
  if (shape === "noise") {
    const arm = radius * 0.75;
    for (const sign of [1, -1]) {
      context.moveTo(middle - arm, middle - sign * arm);
      context.lineTo(middle + arm, middle + sign * arm);
    }
  } else traceShape(context, shape, middle, middle, hollow ? radius - context.lineWidth / 4 : radius);
  if (hollow || shape === "noise") context.stroke();
  else context.fill();
  const pixels = context.getImageData(0, 0, side, side).data, list = [];
  for (let i = 0; i < side * side; i++) {
    if (pixels[4 * i + 3] > 8) list.push((i % side) - half, Math.floor(i / side) - half, pixels[4 * i + 3] * 0.9);
  }
  stampCache.set(key, Int16Array.from(list));
  return stampCache.get(key);
}

function pressStamp(image, marker, x, y, color) {
  const { data, width, height } = image;
  for (let k = 0; k < marker.length; k += 3) {
    const column = x + marker[k], row = y + marker[k + 1];
    if (column < 0 || row < 0 || column >= width || row >= height) continue;
    const at = 4 * (row * width + column), share = marker[k + 2] / 255;
    data[at] += (color[0] - data[at]) * share;
    data[at + 1] += (color[1] - data[at + 1]) * share;
    data[at + 2] += (color[2] - data[at + 2]) * share;
  }
}

function rgb(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}
